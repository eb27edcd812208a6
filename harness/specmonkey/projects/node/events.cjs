// The web's events. The library dispatches any object that has a type, and has no class for them.
"use strict";

class Event {
  constructor(type, { bubbles = false, cancelable = false } = {}) {
    Object.assign(this, { type: `${type}`, bubbles, cancelable });
  }
}

const { AbortController, AbortSignal } = require("abort-controller");
const { EventTarget } = require("event-target-shim");

module.exports = { AbortController, AbortSignal, Event, EventTarget };
