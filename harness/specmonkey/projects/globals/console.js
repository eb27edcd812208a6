// The shell's own `console` has only `log`, which prints every object as [object Object].
(function supplyConsole() {
  "use strict";
  // Scripts overwrite these.
  const { print, printErr } = globalThis;
  const now = performance.now.bind(performance);
  const MAX_DEPTH = 2;
  const MAX_ITEMS = 100;

  function inspect(value, depth = 0) {
    switch (typeof value) {
      case "string":
        return `'${JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"')}'`;
      case "bigint":
        return `${value}n`;
      case "function":
        return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
      case "object":
        return value ? inspectObject(value, depth) : "null";
      default:
        return Object.is(value, -0) ? "-0" : String(value);
    }
  }

  function inspectObject(object, depth) {
    if (object instanceof Error || object instanceof RegExp) {
      return String(object);
    }
    if (object instanceof Date) {
      return object.toJSON() ?? "Invalid Date";
    }
    const name = Object.getPrototypeOf(object)?.constructor?.name || "Object";
    if (depth > MAX_DEPTH) {
      return `[${name}]`;
    }
    const inner = value => inspect(value, depth + 1);
    const list = (items, size, show, [open, close]) => {
      const shown = Iterator.from(items).take(MAX_ITEMS).map(show).toArray();
      if (size > MAX_ITEMS) {
        shown.push(`... ${size - MAX_ITEMS} more items`);
      }
      return size ? `${open} ${shown.join(", ")} ${close}` : open + close;
    };
    if (Array.isArray(object)) {
      return list(object, object.length, inner, "[]");
    }
    if (ArrayBuffer.isView(object) && "length" in object) {
      return `${name}(${object.length}) ${list(object, object.length, inner, "[]")}`;
    }
    if (object instanceof Map || object instanceof Set) {
      const show = object instanceof Map ? entry => entry.map(inner).join(" => ") : inner;
      return `${name}(${object.size}) ${list(object, object.size, show, "{}")}`;
    }
    const keys = Object.keys(object);
    const property = key => {
      const { get, value } = Object.getOwnPropertyDescriptor(object, key);
      const label = /^[A-Za-z_$][\w$]*$/.test(key) ? key : inspect(key);
      return `${label}: ${get ? "[Getter]" : inner(value)}`;
    };
    return (name === "Object" ? "" : `${name} `) + list(keys, keys.length, property, "{}");
  }

  const plain = value => (typeof value === "string" ? value : inspect(value));
  const number = convert => value => inspect(typeof value === "bigint" ? value : convert(value));
  const PLACEHOLDERS = {
    s: plain,
    d: number(Number),
    i: number(parseInt),
    f: number(parseFloat),
    j: JSON.stringify,
    o: inspect,
    O: inspect,
    c: () => "",
  };

  function format(values) {
    if (typeof values[0] !== "string" || values.length === 1) {
      return values.map(plain).join(" ");
    }
    const first = values.shift().replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === "%") {
        return "%";
      }
      return values.length ? PLACEHOLDERS[letter](values.shift()) : whole;
    });
    return [first, ...values.map(plain)].join(" ");
  }

  let indent = "";
  const writer =
    write =>
    (...values) =>
      void write(indent ? format(values).replace(/^/gm, indent) : format(values));
  const log = writer(print);
  const error = writer(printErr);
  const counts = new Map();
  const starts = new Map();

  function group(...values) {
    if (values.length) {
      log(...values);
    }
    indent += "  ";
  }

  function timeLog(label = "default", ...values) {
    log("%s: %sms", label, (now() - starts.get(label)).toFixed(3), ...values);
  }

  Object.assign(console, {
    log,
    info: log,
    debug: log,
    error,
    warn: error,
    dir: value => log(inspect(value)),
    table: rows => log(rows),
    trace: (...values) => error(`Trace: ${format(values)}\n${new Error().stack}`),
    assert(condition, ...values) {
      if (!condition) {
        error(values.length ? `Assertion failed: ${format(values)}` : "Assertion failed");
      }
    },
    clear() {},
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log("%s: %d", label, counts.get(label));
    },
    countReset: (label = "default") => void counts.delete(label),
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    time: (label = "default") => void starts.set(label, now()),
    timeLog,
    timeEnd(label = "default") {
      timeLog(label);
      starts.delete(label);
    },
  });
})();
