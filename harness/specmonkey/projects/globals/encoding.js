// `TextEncoder` and `TextDecoder`, as the Encoding Standard has them. The shell can encode UTF-8,
// but has no decoder, and a plain script must run with nothing installed.
(function supplyEncoding() {
  "use strict";
  const { encodeAsUtf8InBuffer } = globalThis;
  const REPLACEMENT = 0xfffd;
  // Well below the most arguments that a call may have.
  const UNITS_AT_ONCE = 8192;

  class TextEncoder {
    get encoding() {
      return "utf-8";
    }

    encode(input = "") {
      const text = `${input}`;
      const bytes = new Uint8Array(3 * text.length);
      return bytes.slice(0, encodeAsUtf8InBuffer(text, bytes)[1]);
    }

    encodeInto(input, bytes) {
      const [read, written] = encodeAsUtf8InBuffer(`${input}`, bytes);
      return { read, written };
    }
  }

  // Each decoder fills `units`, and returns how many it wrote and how many bytes it took. It
  // leaves a last character that more bytes could complete.
  function decodeUtf8(bytes, units, invalid) {
    let written = 0;
    let taken = 0;
    while (taken < bytes.length) {
      const lead = bytes[taken];
      if (lead < 0xc2 || lead > 0xf4) {
        units[written++] = lead < 0x80 ? lead : invalid();
        taken++;
        continue;
      }
      const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      // These bounds rule out overlong forms, surrogates, and what is beyond U+10FFFF.
      let lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
      let highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
      let point = lead & (0x7f >> length);
      let seen = 1;
      for (; seen < length; seen++) {
        if (taken + seen === bytes.length) {
          return [written, taken];
        }
        const next = bytes[taken + seen];
        if (next < lowest || next > highest) {
          break;
        }
        point = (point << 6) | (next & 0x3f);
        lowest = 0x80;
        highest = 0xbf;
      }
      taken += seen;
      if (seen < length) {
        units[written++] = invalid();
      } else if (point > 0xffff) {
        units[written++] = 0xd7c0 + (point >> 10);
        units[written++] = 0xdc00 + (point & 0x3ff);
      } else {
        units[written++] = point;
      }
    }
    return [written, taken];
  }

  const utf16 = isLittleEndian => (bytes, units, invalid) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let written = 0;
    let taken = 0;
    for (; taken + 2 <= bytes.length; taken += 2) {
      const unit = view.getUint16(taken, isLittleEndian);
      const isLead = (unit & 0xfc00) === 0xd800;
      if (isLead && taken + 4 > bytes.length) {
        break;
      }
      const next = isLead ? view.getUint16(taken + 2, isLittleEndian) : 0;
      if ((next & 0xfc00) === 0xdc00) {
        units[written++] = unit;
        units[written++] = next;
        taken += 2;
      } else {
        units[written++] = (unit & 0xf800) === 0xd800 ? invalid() : unit;
      }
    }
    return [written, taken];
  };

  function decodeWindows1252(bytes, units) {
    const from0x80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
    for (let i = 0; i < bytes.length; i++) {
      units[i] = bytes[i] >> 5 === 4 ? from0x80.charCodeAt(bytes[i] - 0x80) : bytes[i];
    }
    return [bytes.length, bytes.length];
  }

  const ENCODINGS = [
    { decode: decodeUtf8, labels: ["utf-8", "utf8", "unicode-1-1-utf-8"] },
    { decode: utf16(true), labels: ["utf-16le", "utf-16", "ucs-2", "unicode"] },
    { decode: utf16(false), labels: ["utf-16be"] },
    {
      decode: decodeWindows1252,
      labels: ["windows-1252", "latin1", "iso-8859-1", "ascii", "us-ascii"],
    },
  ];

  function bytesOf(input) {
    if (ArrayBuffer.isView(input)) {
      return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    }
    if (input?.byteLength === undefined) {
      throw new TypeError("TextDecoder.decode takes an ArrayBuffer or a view of one");
    }
    return new Uint8Array(input);
  }

  class TextDecoder {
    #decode;
    #pending = [];
    #isAtStart = true;

    constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
      const wanted = `${label}`.trim().toLowerCase();
      const found = ENCODINGS.find(({ labels }) => labels.includes(wanted));
      if (!found) {
        const known = ENCODINGS.map(({ labels }) => labels[0]).join(", ");
        throw new RangeError(`The shell's TextDecoder lacks "${label}". It has ${known}`);
      }
      this.#decode = found.decode;
      this.encoding = found.labels[0];
      this.fatal = Boolean(fatal);
      this.ignoreBOM = Boolean(ignoreBOM);
    }

    decode(input = new Uint8Array(), { stream = false } = {}) {
      let bytes = bytesOf(input);
      if (this.#pending.length) {
        bytes = Uint8Array.from([...this.#pending, ...bytes]);
      }
      const wasAtStart = this.#isAtStart;
      // An error ends the stream.
      this.#pending = [];
      this.#isAtStart = true;
      const invalid = () => {
        if (this.fatal) {
          throw new TypeError(`The data is not valid ${this.encoding}`);
        }
        return REPLACEMENT;
      };
      const units = new Uint16Array(bytes.length);
      let [written, taken] = this.#decode(bytes, units, invalid);
      if (stream) {
        this.#pending = [...bytes.subarray(taken)];
        this.#isAtStart = wasAtStart && !written;
      } else if (taken < bytes.length) {
        units[written++] = invalid();
      }
      let text = "";
      const skipsMark = wasAtStart && !this.ignoreBOM && units[0] === 0xfeff;
      for (let i = skipsMark ? 1 : 0; i < written; i += UNITS_AT_ONCE) {
        const end = Math.min(written, i + UNITS_AT_ONCE);
        text += String.fromCharCode.apply(null, units.subarray(i, end));
      }
      return text;
    }
  }

  // Like the engine's own globals, so that a script may declare these names itself.
  Object.defineProperties(globalThis, {
    TextEncoder: { value: TextEncoder, writable: true, configurable: true },
    TextDecoder: { value: TextDecoder, writable: true, configurable: true },
  });
})();
