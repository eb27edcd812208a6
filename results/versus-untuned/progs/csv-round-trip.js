// Writes and parses CSV with quoted fields, character by character, and sums a column by group.
"use strict";
function parseCsv(text) {
  const rows = [];
  let row = [], field = "", quoted = false;
  for (let i = 0; i < text.length; i++) {
    const c = text[i];
    if (quoted) {
      if (c !== '"') field += c;
      else if (text[i + 1] === '"') { field += c; i++; }
      else quoted = false;
    } else if (c === '"') quoted = true;
    else if (c === "," || c === "\n") {
      row.push(field);
      field = "";
      if (c === "\n") { rows.push(row); row = []; }
    } else field += c;
  }
  return rows;
}
const quote = value => /[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
const writeCsv = rows => rows.map(row => row.map(quote).join(",") + "\n").join("");
const CITIES = ["Lyon", "Portland, OR", "Leeds", "Malmö", "Porto"];
const NOTES = ["", 'said "later"', "two\nlines", "paid in full", "a, b and c"];
const table = [];
let expected = 0;
for (let i = 0; i < 2000; i++) {
  const cents = i * 7919 % 100000, date = `2024-${String(1 + i % 12).padStart(2, "0")}-15`;
  expected += cents;
  table.push([String(i), date, CITIES[i % 5], (cents / 100).toFixed(2), NOTES[i * 3 % 7 % 5]]);
}
const text = writeCsv(table);
let groups;
for (let round = 0; round < 25; round++) {
  const rows = parseCsv(text);
  groups = new Map();
  for (const [, date, city, amount] of rows) {
    const key = city.toUpperCase() + "/" + date.slice(0, 7);
    groups.set(key, (groups.get(key) ?? 0) + Math.round(parseFloat(amount) * 100));
  }
  if ([...groups.values()].reduce((a, b) => a + b) !== expected) throw new Error("wrong sum");
  if (writeCsv(rows) !== text) throw new Error("round trip differs");
}
console.log("groups", groups.size, "cents", expected);
