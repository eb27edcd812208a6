// Strings in each of their layouts, and regular expressions.

const LATIN = "abcdefghijklmnopqrstuvwxyz";
const GREEK = "αβγδεζηθικλμνξοπρστυφχψωάέ";

const COPIES = 40;
const textOf = alphabet => list(() => alphabet, COPIES).join("");
const sumOfCodes = alphabet => COPIES * [...alphabet].reduce((sum, c) => sum + c.charCodeAt(0), 0);

// A sum of two long strings is a rope, and reading a character leaves it one.
const ropes = () => list(i => GREEK.slice(i % 2) + GREEK);

// Half of the lines match.
const matching = (pattern, hit, miss) => ({
  input: () => ({ pattern, lines: list(i => (i % 2 ? hit : miss), LENGTH / 10) }),
  expected: LENGTH / 20,
  loop({ pattern, lines }) {
    let matches = 0;
    for (let i = 0; i < lines.length; i++) if (pattern.test(lines[i])) matches++;
    return matches;
  },
});

Object.assign(CONSTRUCTS, {
  "string-char-code": {
    passes: 2000,
    input: () => textOf(LATIN),
    expected: sumOfCodes(LATIN),
    loop(text) {
      let sum = 0;
      for (let i = 0; i < text.length; i++) sum += text.charCodeAt(i);
      return sum;
    },
  },

  "string-code-point": {
    passes: 1600,
    input: () => textOf(GREEK),
    expected: sumOfCodes(GREEK),
    loop(text) {
      let sum = 0;
      for (let i = 0; i < text.length; i++) sum += text.codePointAt(i);
      return sum;
    },
  },

  // Inline, dependent, two-byte and rope.
  "string-layouts": {
    passes: 1100,
    input: () => list(i => ["a" + i, textOf("a").slice(i % 9), "aω", LATIN + i][i % 4], 40),
    expected: LENGTH,
    loop(words) {
      let found = 0;
      for (let i = 0; i < LENGTH; i++) if (words[i % 40][0] === "a") found++;
      return found;
    },
  },

  "string-rope": {
    passes: 1000,
    input: ropes,
    expected: (LENGTH / 2) * (GREEK.charCodeAt(3) + GREEK.charCodeAt(4)),
    loop(texts) {
      let sum = 0;
      for (let i = 0; i < texts.length; i++) sum += texts[i].codePointAt(3);
      return sum;
    },
  },

  // The last unit of a rope's left half may begin a surrogate pair.
  "string-rope-seam": {
    passes: 700,
    input: ropes,
    expected: LENGTH * GREEK.charCodeAt(GREEK.length - 1),
    loop(texts) {
      let sum = 0;
      for (let i = 0; i < texts.length; i++) sum += texts[i].codePointAt(25 - (i & 1));
      return sum;
    },
  },

  "string-compare": {
    passes: 610,
    input: () => "function,return,get-value,value.js,".repeat(LENGTH / 4).split(",", LENGTH),
    expected: (LENGTH / 4) * 3,
    loop(words) {
      let found = 0;
      for (let i = 0; i < words.length; i++) {
        const word = words[i];
        if (word === "return" || word.startsWith("get-") || word.endsWith(".js")) found++;
      }
      return found;
    },
  },

  "string-concat": {
    passes: 160,
    input: () => list(i => LATIN.slice(0, 1 + (i % 4))),
    expected: (LENGTH / 4) * (3 + 4 + 5 + 6),
    loop(names) {
      let html = "";
      for (let i = 0; i < names.length; i++) html += `<${names[i]}>`;
      return html.length;
    },
  },

  "string-substring": {
    passes: 280,
    input: () => ({ text: textOf(LATIN), pieces: list(() => "", 16) }),
    expected: (LENGTH * 39) / 2,
    loop({ text, pieces }) {
      let length = 0;
      for (let i = 0; i < LENGTH; i++) {
        length += (pieces[i & 15] = text.substring(i, i + (i % 40))).length;
      }
      return length;
    },
  },

  "string-normalise": {
    passes: 90,
    input: () => list(i => [" Content-Type: ", "ACCEPT:  "][i % 2]),
    expected: (LENGTH / 2) * ("content-type".length + "accept".length),
    loop(headers) {
      let sum = 0;
      for (let i = 0; i < headers.length; i++) sum += headers[i].trim().toLowerCase().indexOf(":");
      return sum;
    },
  },

  "string-and-number": {
    passes: 660,
    input: () => list(i => i % 10),
    expected: (3 * LENGTH * 9) / 2,
    loop(digits) {
      let sum = 0;
      for (let i = 0; i < digits.length; i++) {
        const digit = digits[i];
        sum += +String(digit) + +digit.toString(16) + +String.fromCharCode(48 + digit);
      }
      return sum;
    },
  },

  "regexp-scan": {
    passes: 750,
    ...matching(/[aeiou02468]\d\b/, `${LATIN} ${LATIN} e1`, `${LATIN} ${LATIN} f1`),
  },
  "regexp-greedy": {
    passes: 390,
    ...matching(/^\w+@\w+\.org$/, `${LATIN}@${LATIN}.org`, `${LATIN}@${LATIN}.com`),
  },
  "regexp-backtrack": {
    passes: 410,
    ...matching(/^(?:ab|a)*ac$/, `${"ab".repeat(16)}ac`, "ab".repeat(16)),
  },
  "regexp-lookbehind": {
    passes: 780,
    ...matching(/(?<=\$\d+)\.\d\d/, "the total is $123456.78", "the total is #123456.78"),
  },
  "regexp-back-reference": {
    passes: 530,
    ...matching(/^(\w+)=\1$/, `${LATIN}=${LATIN}`, `${LATIN}=${LATIN.slice(0, -1)}_`),
  },
  "regexp-back-reference-any-case": {
    passes: 660,
    ...matching(/^<(\w+)>[^<]*<\/\1>/i, "<blockquote>a</BLOCKQUOTE>", "<blockquote>a</BLOCKQUOTA>"),
  },

  "regexp-captures": {
    passes: 410,
    input: () => list(i => `2024-05-${10 + (i % 20)} ${LATIN}`, LENGTH / 10),
    expected: (LENGTH / 10) * (2 + LATIN.length),
    loop(lines) {
      let length = 0;
      for (let i = 0; i < lines.length; i++) {
        const match = /^(\d+)-(\d+)-(\d+) (\w+)$/.exec(lines[i]);
        length += match[3].length + match[4].length;
      }
      return length;
    },
  },

  "regexp-sticky-two-byte": {
    passes: 180,
    input: () => ({ token: /[α-ω]+|\d+|\s+/y, text: "αβγδε 123 ".repeat(LENGTH / 4) }),
    expected: LENGTH,
    loop({ token, text }) {
      let tokens = 0;
      while (token.test(text)) tokens++;
      return tokens;
    },
  },

  "regexp-replace": {
    passes: 120,
    input: () => list(i => `border-top-${LATIN[i % 26]}`, LENGTH / 10),
    expected: (LENGTH / 10) * "border_top_a".length,
    loop(names) {
      let length = 0;
      for (let i = 0; i < names.length; i++) length += names[i].replace(/-(\w)/g, "_$1").length;
      return length;
    },
  },
});
