"""One folder that holds a script for each way in which projects are written."""

# (module (import "./host.mjs" "twice" (func (param i32) (result i32)))
#   (func (export "call") (param i32) (result i32) (call 0 (local.get 0))))
CALLS_HOST = bytes.fromhex(
    "0061736d01000000 01060160017f017f 0214010a2e2f686f73742e6d6a730574776963650000"
    "03020100 0708010463616c6c0001 0a08010600200010000b"
)
INSTANTIATE = "{ './host.mjs': { twice: n => 2 * n } }"

SHARED = {
    "data.json": '{"answer": 42}',
    "call.wasm": CALLS_HOST,
    "host.mjs": "export const twice = n => 2 * n;",
    "loaded.js": "var fromLoaded = shared + 1;",
    "locale/fr.js": 'module.exports = "bonjour";',
    "typed/package.json": '{"type": "module"}',
    "typed/waits.js": 'import "./bare.js"; export const late = await 1;',
    "typed/bare.js": "globalThis.bare = this === undefined;",
    "shapes/a b%20#é.mjs": "export class Shape {}\nexport const fail = () => null.x;",
    "typed/shape.ts": "export enum Shape { Round = 7 }\nexport interface Unused {}",
    "node_modules/sloppy/index.js": """
        leaked = 1;
        with ({ octal: 010 }) exports.octal = octal;
        exports.isSloppy = (function () { return this === globalThis; })();
        exports.Kept = class Kept { static self = Kept; };
        exports.isMain = require.main === module;""",
    "node_modules/dual/package.json": """
        {"exports": {"browser": "./b.js", "import": "./i.mjs", "require": "./r.cjs"}}""",
    "node_modules/dual/i.mjs": 'export default "import";',
    "node_modules/dual/r.cjs": 'module.exports = "require";',
    "node_modules/first/index.js": 'globalThis.order = ["first"];',
    "node_modules/second/package.json": '{"type": "module", "sideEffects": false}',
    "node_modules/second/index.js": 'order.push("second"); export {};',
    "node_modules/mentions/index.js": """
        const { spawn } = require("child_process");
        let fast; try { fast = require("not-installed"); } catch (error) { fast = error.code; }
        module.exports = { fast, run: () => spawn(), addon: () => require("./fast.node") };""",
    "node_modules/mentions/fast.node": b"\x7fELF",
    "node_modules/reads-wasm/index.js": f"""
        const bytes = require("fs").readFileSync(require("path").join(__dirname, "its.wasm"));
        module.exports = new WebAssembly.Instance(new WebAssembly.Module(bytes), {INSTANTIATE});""",
    "node_modules/reads-wasm/its.wasm": CALLS_HOST,
    "node_modules/throws/index.js": "\nmodule.exports = () => {\n  throw new Error('deep');\n};",
}

# Each script, with what it prints.
AS_THEY_ARE = {
    "classic.js": (
        """var shared = 1; load("loaded.js"); undeclared = 2; class TextEncoder {}
        function process(n) { return n; } // require("x"), import x from "x"
        print(globalThis.shared, fromLoaded, process(undeclared), typeof require);""",
        "1 2 2 undefined",
    ),
    "universal.js": (
        """if (typeof require === "function") { var fs = require("fs"); module.exports = 1; }
        var top = 1; print(typeof fs, globalThis.top);""",
        "undefined 1",
    ),
    "await-as-name.js": ("function await(n) { return n + 1; }\nprint(await (1));", "2"),
    "await-paren.js": ("const x = await (Promise.resolve(1));\nconsole.log(x);", "1"),
    "await-bracket.js": ("print(await [1].at(0), this);", "1 undefined"),
    "relative.js": ('import { twice } from "./host.mjs"; print(twice(2));', "4"),
    "computed.js": ('var name = "./host.mjs"; import(name).then(m => print(m.twice(3)));', "6"),
    "typed/strict.js": ("print((function () { return this; })());", "undefined"),
}
BUNDLED = {
    "sloppy.mjs": (
        """import { octal, isSloppy, Kept, isMain } from "sloppy";
        print(octal, isSloppy, Kept.name, isMain, (function () { return this; })());""",
        "8 true Kept false undefined",
    ),
    "conditions.mjs": (
        """import dual from "dual"; import { createRequire } from "node:module";
        const require = createRequire(import.meta.url);
        print(dual, require("dual"), require("./data.json").answer);""",
        "import require 42",
    ),
    "class-names.mjs": (
        """import { Shape as Other } from "./shapes/a b%20#é.mjs";
        class Shape { static made = new Shape(); }
        class Round extends Other {}
        const Alias = class _Own { static self = _Own; };
        print(Shape.name, Other.name, Round.name, Alias.name, process.platform);""",
        "Shape Shape Round _Own linux",
    ),
    "guarded-main.js": (
        'if (typeof module === "object" && require.main === module) print("ran");',
        "ran",
    ),
    "lazily.ts": ('print((await import("./typed/waits.js")).late, bare);', "1 true"),
    "order.mjs": ('import "first"; import "second"; print(order);', "first,second"),
    "main.js": (
        """#!/usr/bin/env node
        const language = "fr";
        if (require.main === module) print(require("dual"), require(`./locale/${language}`));""",
        "require bonjour",
    ),
    "dynamic.cjs": ('import("dual").then(found => print(found.default));', "import"),
    "dynamic.mjs": (
        """print((await import("dual")).default, await import("absent").catch(e => e.code));""",
        "import MODULE_NOT_FOUND",
    ),
    "json.mjs": (
        """import bare from "./data.json"; import typed from "./data.json" with { type: "json" };
        print(bare.answer, typed.answer);""",
        "42 42",
    ),
    "wasm-instance.mjs": ('import { call } from "./call.wasm"; print(call(4));', "8"),
    "wasm-bytes.mjs": (
        f"""import bytes from "./call.wasm";
        print((await WebAssembly.instantiate(bytes, {INSTANTIATE})).instance.exports.call(5));""",
        "10",
    ),
    "wasm-fetched.mjs": (
        f"""const response = fetch(new URL("call.wasm", import.meta.url));
        const {{ instance }} = await WebAssembly.instantiateStreaming(response, {INSTANTIATE});
        print(instance.exports.call(6));""",
        "12",
    ),
    "wasm-read.js": ('print(require("reads-wasm").exports.call(7));', "14"),
    "typed/app.ts": (
        """import { Shape, Unused } from "./shape.js";
        const shape: Shape = Shape.Round;
        if (require.main === module) print(shape, import.meta.filename.endsWith("/app.ts"));""",
        "7 true",
    ),
    "commonjs.ts": (
        """const name: string = require("path").basename(__filename);
        if (require.main === module) print(name, Buffer.from("é").toString("hex"));""",
        "commonjs.ts c3a9",
    ),
    "mentions.mjs": ('import { fast } from "mentions"; print(fast);', "MODULE_NOT_FOUND"),
    "node-globals.js": (
        """process.on("exit", code => print(code));
        process.stdout.write(`${btoa("a")} ${structuredClone(new Set([1])).size} `);""",
        "YQ== 1 0",
    ),
    "builtins.mjs": (
        """import assert from "node:assert/strict"; import { EventEmitter } from "events";
        import { readFile } from "fs/promises"; import { fileURLToPath } from "node:url";
        const file = fileURLToPath(import.meta.url).replace("builtins.mjs", "data.json");
        assert.deepEqual(JSON.parse(await readFile(file, "utf8").then(t => t.trim())).answer, 42);
        new EventEmitter().on("x", print).emit("x", await readFile("no").catch(e => e.code));""",
        "ENOENT",
    ),
}

# Each script, with what its failure says.
REFUSED = {
    "imports-net.mjs": ('\nimport net from "node:net";', 'imports-net.mjs:2: Node\'s module "net"'),
    "absent.js": ('import "absent";', 'absent.js:1: Could not resolve "absent"'),
    "mistake.js": ('import "first";\nlet let;', "mistake.js:2: "),
    "typed/mistake.ts": ("\n\nconst a: = 1;", "mistake.ts:3: "),
    "imports-mistake.mjs": ('import "./typed/mistake.ts";', "typed/mistake.ts:3: "),
}
FAILING = {
    "requires-http.js": ('const http = require("http");', 'Node\'s module "http" cannot work'),
    "spawns.mjs": ('import { run } from "mentions"; run();', "Node's child_process.spawn cannot"),
    "addon.js": ('require("mentions").addon();', "Node's native addon fast.node cannot"),
    "watches.js": ('require("fs").watch(".");', "Node's fs.watch cannot"),
    "exit-code.js": ('process.exitCode = 1; console.error("late");', "late"),
    "chain.ts": (
        'import "first";\ntype T = 1;\n[1]\n  .map(Number)\n  .map(Number)\n  .absent();',
        "chain.ts:6 TypeError",
    ),
    "odd-name.ts": ('import { fail } from "./shapes/a b%20#é.mjs"; fail();', "/a b%20#é.mjs:2 "),
    "odd/é %41.ts": ("\nimport.meta.url.absent();", "\n  @é %41.ts:2"),
    "computed-package.mjs": ('import "first"; await import("du".concat("al"));', '"dual"'),
    "deep.mjs": ('import fail from "throws";\nfail();', "node_modules/throws/index.js:3:"),
}


def write(folder, save=str.encode):
    scripts = {**AS_THEY_ARE, **BUNDLED, **REFUSED, **FAILING}
    for name, content in {**SHARED, **{name: text for name, (text, _) in scripts.items()}}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else save(content))
    return list(scripts)
