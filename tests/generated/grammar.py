"""What programs are made of. `<rule>` stands for one of that rule's forms.

The hot function has objects `o` and `p`, an array `a`, a typed array `t`, a DataView `d`, a string
`s`, a Map or Set `m`, a reference for wasm `r`, indices `i` and `j`, and a trip count `n`. It
computes an integer `h` and any values `x` and `y`. `k` is the innermost loop's counter. Names that
end in `$` are the program's own globals.
"""

from generated import wasm_grammar
from generated.notation import forms, makers

RULES = {
    "obj": ["o", "o", "o", "p", "p", "O$", "hold$(o).held", "hold$(p).held"],
    "key": ["a", "a", "b", "b", "c", "e", "z"],
    "new": ["e", "u", "v", "w", "z"],
    "arr": ["a", "a", "a", "A$", "hold$(a).held"],
    "typed": ["t", "t", "T$", "hold$(t).held"],
    "const": ["0", "0", "1", "1", "2", "3", "5", "7", "8", "-1", "40", "0x7fffffff"],
    "index": [
        *("i", "i", "i", "j", "j", "k", "k", "k", "<const>", "<const>"),
        *("i + 1", "i - 1", "i + k", "k + 1", "k - 1", "j - k", "i + j", "i & 7", "h & 7"),
        *("i >>> 0", "i | 0", "i % 5", "k * 2", "n - 1", "i++", "--j", "hold$(i).held"),
    ],
    "value": ["h & 255", "i", "k", "x", "y", "j + 0.5", "7"],
    "out": ["x", "y"],
    "test": ["h & 1", "i > j", "k === 1", "k & 1", "n > 4", "i < 0", "x === undefined"],
    "size": ["0", "4", "12", "32", "64"],
    "width": ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32"],
    "little": ["true", "false", "i > 1"],
    "loop": [
        "let k = 0; k < n; k++",
        "let k = 0; k < n; k++",
        "let k = 0; k <= n; k += 2",
        "let k = n - 1; k >= 0; k--",
        "let k = 0; k < 3; k++",
        "let k = -1; k < 2; k++",
        "let k = j & 15, end = k + 2; k < end; k++",
    ],
    "pattern": [
        *(r"/(\w+) (\d+)/", r"/(.)(.)(z)?/", r"/(\d+)(.*)/s"),
        *(r"/(?<word>[^ ]+) (.)/u", r"/([a-f\u03b1]+)(.{0,30})/i"),
    ],
    "re_class": [
        r"\w",
        r"\w",
        r"\d",
        r"\s",
        r"\W",
        ".",
        "[^]",
        "[a-m]",
        "[^o ]",
        r"[\u03b1-\u20ac]",
    ],
    "re_repeat": ["", "+", "+", "*", "?", "+?", "{2}", "{1,5}"],
    "re_edge": [
        *("", "", "", r"\b", r"\B", "^", "(?:$)", "(?=<re_class>)", "(?!<re_class>)"),
        *("(?<=<re_class>{2})", "(?<!<re_class>)", r"(?<=\b[^][^][^])", r"(?<=(\w+) )"),
    ],
    "re_term": [
        *("<re_class><re_repeat>", "(<re_class><re_repeat>)", "(<re_class><re_repeat>)"),
        *("(fox|ab|wide|<re_class>)", r"(?:(\d)|(o)|(e)|(\s))", "(?:<re_class> ?){1,3}", "e"),
        *(r"(<re_class>).?\1", "(.)(.)(.)(.)(.)?(.)?", "(.)?" * 15),
    ],
    "re_source": ["<re_edge><re_term><re_edge><re_term>", "<re_term><re_edge>"],
    "re_flags": ["", "", "i", "s", "m", "u", "iu", "d"],
    "regexp": ["/<re_source>/<re_flags>", "/<re_source>/<re_flags>", "GLOBAL$", "STICKY$"],
    "list": ["short(a)", "short(a)", "[h, i, <value>]", "[]", "upTo$(n)", "[i, j, h, k, x, y, n]"],
    "spread": ["...<list>", "<index>, ...<list>", "...<list>, <value>", "...<list>, ...<list>"],
    "some": ["", "<index>", "<index>, <value>", "<index>, h, <value>, 4, 5"],
    "callee": ["rest$", "argument$", "forward$", "wide$", "wide$", "last$", "BOUND$", "Math.max"],
    "entry": ["<index>", "<index>", "KEYS[<index>]", "<value>", "m", "j + 0.5", "BigInt(k)"],
    "array_type": ["Int32Array", "Uint8Array", "Float64Array", "Int16Array"],
    **wasm_grammar.RULES,
}

# `{0}`, `{1}` and `{2}` are statements. Each loop advances `k` where `continue` cannot skip that.
LOOPS = [
    *["for (<loop>) {{ {0} {1} }}"] * 4,
    "for (let k = 0, left = n; left-- > 0; k++) {{ {0} {1} }}",
    "for (const k of [0, i & 3, 2]) {{ {0} {1} }}",
    "for (const k of upTo$(n)) {{ {0} {1} }}",
    "for (const name in {{ a: 1, bc: 2 }}) {{ const k = name.length; {0} {1} }}",
    "while (++k < n) {{ {0} {1} }}",
    "do {{ {0} {1} }} while (++k < n);",
]
BRANCHES = forms("""
    if (<test>) {{ {0} }} else {{ {1} }}
    if (<test>) {{ {0} {1} }}
    if (<test>) {{ {0} }} else if (<test>) {{ {1} }} else {{ {2} }}
    switch (<index>) {{ case 0: {0} break; case 1: case 2: {1} case 4: {2} break; default: h++; }}
    switch ((<index>) & 3) {{ case 1: {0} default: {1} break; case 3: {2} }}
    switch (typeof x) {{ case "number": {0} break; case "string": {1} break; default: {2} }}
    try {{ {0} if (<test>) throw i; {1} }} catch {{ h ^= 5; }}
    try {{ {0} {1} }} finally {{ {2} }}
    try {{ if (<test>) throw j; {0} }} catch (thrown) {{ y = thrown | 0; {1} }} finally {{ {2} }}
    {0} if (n > 4) minorgc(); {1}
""")

# For each topic: expressions to read, and statements.
READS = {
    "objects": forms("""
        <obj>.<key>
        <obj>.<key>
        <obj>.a + <obj>.b
        o.a + o.b + o.c
        <obj>.next?.<key>
        <obj>.next?.next?.<key>
        (<test> ? o : p).<key>
        <obj>[KEYS[<index>]]
        "<key>" in <obj>
        Object.hasOwn(<obj>, "<key>")
        <obj> instanceof Point
        Object.keys(<obj>).length
        read$(<obj>)
        o.<key> + mutate$(<obj>, <value>) + o.<key>
        new Made$(<value>, <obj>).<key>
    """),
    "arrays": forms("""
        <arr>[<index>]
        <arr>[<index>]
        a[i] + a[i + 1]
        a[0] + a[2] + a[<const>]
        a[a.length - 1]
        a[a[<index>] & 7]
        <arr>.at(<index>)
        (<index>) in <arr>
        <arr>.pop()
        element$(<arr>, <index>)
        a[i] + shrink$(a) + a[i]
        [i, j, h][<index>]
    """),
    "typed": forms("""
        <typed>[<index>]
        <typed>[<index>]
        t[i] + t[i + 1]
        T$[<const>] + T$[<index>]
        t[t.length - 1]
        t[T$[<index>] & 7]
        (<index>) in <typed>
        element$(<typed>, <index>)
        <typed>.length
        NANS$[<index>]
        -NANS$[<index>]
        [NANS$[k], NANS$[i]][j & 1]
        typeof element$(NANS$, <index>)
    """),
    "views": forms("""
        d.get<width>(<index>, <little>)
        d.get<width>(<index>, <little>)
        d.getFloat64(<index>, <little>)
        d.getFloat32(<index>, <little>)
        Number(d.getBigInt64(<index>) & 0xffffn)
        d.getUint8(d.byteLength - 1)
    """),
    "strings": forms("""
        s.charCodeAt(<index>)
        s.charCodeAt(<index>)
        s.codePointAt(<index>)
        s.charCodeAt(s.length - 1)
        (s + S$).charCodeAt(<index>)
        S$.charCodeAt(<index>)
        "constant".charCodeAt(<index>)
        s.indexOf(S$[<index>])
        s === S$
        s < S$
        s.startsWith("ab")
        s.slice(<index>) === "de"
    """),
    "arguments": forms("""
        argument$(<index>, h, <value>)
        argument$(<index>)
        rest$(<index>, <value>, 5, 6)
        forward$(<index>, <value>, 4)
        aliased$(<index>, <value>)
        arguments[arguments.length - 1 - ((<index>) & 1)]
        arguments[arguments.length + ((<index>) & 3)]
    """),
    "calls": forms("""
        <callee>(<spread>)
        <callee>(<spread>)
        <callee>(<some>)
        <callee>.apply(null, short(a))
        <callee>.call(null, <spread>)
        <callee>.bind(null, <value>, 2)(<some>)
        CALLEES$[(<index>) & 7](<some>)
        CALLEES$[h & 7].call(<some>)
        Reflect.apply(<callee>, null, [<spread>])
        new Listed$(<spread>).items[<index>]
        Reflect.construct(Listed$, [<spread>]).items.length
        [<spread>][<index>]
        ((first, ...more) => more[<index>] ?? first)(<spread>)
        ((...all) => last$(...all, ...all))(<some>)
    """),
    "allocation": forms("""
        counter$(<index>)(<value>)
        (step => () => step++ + j)(<index>)()
        new Derived$(<value>, <index>).sum()
        new Derived$(<index>).hidden
        new Array((<index>) & 15).fill(h)[<index>]
        new Array(n)[<index>]
        Array.of(<value>, i, j)[<index>]
        new <array_type>(<size>).fill(i)[<index>]
        new <array_type>((<index>) & 31)[<index>]
        new <array_type>([h, i, j])[<index>]
        [h, i, j, k].map(v => v + n)[<index>]
        [h, i, j, k].filter(v => v & 1)[<index>]
        [h, i | 0, j | 0].sort((u, v, missing) => (u & 7) - (v & 7))[<index>]
        upTo$((<index>) & 3).next().value
        Number(BigInt(h) * BigInt(n) & 0xffffn)
    """),
    "collections": forms("""
        m.has(<entry>)
        m.has(<entry>)
        m.get?.(<entry>)
        m.size
        [...m.keys()][<index>]
        m.values().next().value
        new Set([h, <entry>, <entry>]).has(<entry>)
        new Map([[<entry>, h], [i, j]]).get(<entry>)
        WEAK$.get(m)
    """),
    "regexps": forms("""
        <regexp>.test(s)
        <regexp>.test(s + S$)
        <regexp>.exec(s)?.[<index>]
        <regexp>.exec(s)?.index
        <regexp>.exec(s.slice(<index>))?.at(-1)
        s.search(<regexp>)
        s.match(<regexp>)?.[<index>]
        s.split(<regexp>, 4)[<index>]
        s.replace(<regexp>, "[$1]")
        s.replace(<regexp>, (all, first) => all.length + `${first}`)
        s.matchAll(GLOBAL$).next().value?.[<index>]
    """),
    "wasm": forms("""
        W$.f(r, <index>, <index>)
        W$.f(r, i, j)
        W$.g(r, <index>, n)
        W$.g(W$.kept(), <index>, k)
    """),
}

STATEMENTS = {
    "objects": forms("""
        <obj>.<key> = <value>;
        <obj>.<key> = <value>;
        <obj>.<key>++;
        <obj>.<new> = <value>;
        o.u = h; o.v = i; o.w = j; h ^= o.<key>;
        delete <obj>.<key>;
        <obj>[KEYS[<index>]] = <value>;
        o = o.next ?? p;
        [o, p] = [p, o];
        p = <test> ? o : p;
        p = { a: <value>, b: h, c: i, next: o };
        p = new Made$(<value>, o);
        p = { ...o, <new>: h };
        { const q = { a: i, b: o.<key> }; q.<new> = p.<key>; <out> = <test> ? q : q.b; }
        <change_object>
        mutate$(<obj>, <value>);
        for (const key in <obj>) { h = h * 3 + key.length | 0; <out> = key; }
        for (const key in o) { h = h * 3 + (o[key] | 0) | 0; }
        for (const key in o) { h ^= p[key]; if (<test>) delete o.<key>; <out> = o[key]; }
        for (const key in o) { if (Object.hasOwn(o, key) && key !== "next") o[key] = h++; }
        for (const key in o) { for (const inner in p) { h += key === inner; if (<test>) break; } }
        for (const value of walk$(<obj>)) { h ^= value; o.<new> = h; }
    """),
    "arrays": forms("""
        <arr>[<index>] = <value>;
        <arr>[<index>] = <value>;
        a[<index>]++;
        if (a.length < 20) a.push(<value>);
        if (a.length < 20) a[a.length] = <value>;
        if (a.length < 20) <out> = a.shift();
        delete a[<index>];
        a.length = (<index>) & 7;
        [a[i], a[j]] = [a[j], a[i]];
        for (let k = 0; k < a.length && k < 12; k++) h = h * 3 + a[<index>] | 0;
        if (a.length < 20) for (const value of a) { h ^= value; if (<test>) a.pop(); }
        if (a.length < 20) a = a.slice(<index>);
        if (a.length < 20) <out> = argument$(<index>, ...a);
        for (const key in a) h ^= a[key];
    """),
    "typed": forms("""
        <typed>[<index>] = <value>;
        <typed>[<index>] = <value>;
        <typed>[<index>] += 3;
        t[<index>] = T$[<index>];
        t[<index>] = NANS$[<index>];
        for (let k = 0; k < t.length; k++) h = h * 3 + t[<index>] | 0;
        if (<test>) resize(<typed>, <size>);
        try { t = t.subarray(<index>); } catch { h++; }
        try { h ^= Atomics.add(<typed>, <index>, 1); } catch { h++; }
        <out> = { a: NANS$[<index>], b: Math.fround(NANS$[k]) };
    """),
    "views": forms("""
        d.set<width>(<index>, h, <little>);
        if (<test>) resize(d, <size>);
    """),
    "strings": forms("""
        <out> = s[<index>];
        <out> = s.charAt(<index>) + s.at(<index>);
        <out> = s.substring(<index>, <index>);
        <out> = s.substring(<index>, j + 20);
        <out> = s.slice(<index>);
        <out> = s.substr(<index>, n);
        <out> = s + S$;
        <out> = s.slice(0, n) + S$.slice(i, 6);
        <out> = `${i}${s}${h}`;
        <out> = s.toLowerCase();
        <out> = s.trim();
        <out> = String.fromCharCode(s.charCodeAt(<index>) + 200);
        <out> = <pattern>.exec(s)?.[<index>];
        <out> = <pattern>.exec(s + S$);
        <out> = s.replace(<pattern>, "$2-$1");
        <out> = s.split(" ")[<index>];
        s += S$[<index>];
        s = s.slice(<index>);
        for (let k = 0; k < s.length && k < 9; k++) h = h * 3 + s.charCodeAt(<index>) | 0;
    """),
    "arguments": forms("""
        for (const value of counted$(<index>, h, <value>)) h ^= value;
    """),
    "calls": forms("""
        { const [first, , third = h, ...more] = <list>; <out> = more; h ^= first + third; }
        { const { length, 0: first, ...more } = [<spread>]; <out> = more; h ^= length; }
        <out> = [<spread>];
        <out> = new Listed$(<spread>);
        if (a.length < 20) a.push(<index>, ...[h, <value>]);
    """),
    "allocation": forms("""
        <out> = new Derived$(<value>, <index>);
        <out> = { h, list: [i, , <value>], inner: { k }, [KEYS[<index>]]: j };
        <out> = [[h], [i, j], { x }][<index>];
        <out> = new <array_type>((<index>) & 31);
        <out> = Array.from(upTo$(n), v => v * h);
        { const made = []; for (<loop>) made.push(() => k + h); <out> = made[<index>]?.(); }
        { class Local { field = i; static of = j; } <out> = new Local().field + Local.of; }
        { const steps = relay$(n); steps.next(); h ^= steps.next(i).value; steps.return(j); }
        { const [first, second] = relay$((<index>) & 3); <out> = first + second; }
    """),
    "collections": forms("""
        if (m.size < 20) m.add ? m.add(<entry>) : m.set(<entry>, <value>);
        m.delete(<entry>);
        if (<test>) m.clear();
        for (const [key, value] of m.entries()) { <out> = value; if (<test>) m.delete(key); }
        for (const value of m.values()) { <out> = value; if (<test>) break; }
        m.forEach(value => { h = h * 3 + (typeof value).length | 0; });
        WEAK$.set(m, <value>);
    """),
    "regexps": forms("""
        GLOBAL$.lastIndex = <index>; <out> = GLOBAL$.exec(s); h ^= GLOBAL$.lastIndex;
        STICKY$.lastIndex = <index>; h += STICKY$.test(s); h ^= STICKY$.lastIndex;
        for (let k = 0, found; k < 4 && (found = GLOBAL$.exec(s)); k++) <out> = found[<index>];
        <out> = <regexp>.exec(s);
        s = <regexp>.exec(s)?.[0] ?? s;
    """),
    "wasm": ["r = W$.kept() ?? r;", "h ^= W$.f(r, k, i) + W$.g(r, j, k);"],
}

# What happens to the operands between calls.
CHANGES = {
    "objects": ["<change_object>"],
    "arrays": forms("""
        <arr>.length = <size>;
        delete <arr>[<const>];
        <arr>[<const>] = 0.5;
        Object.freeze(<arr>);
        Object.setPrototypeOf(<arr>, elementsBehind);
    """),
    "typed": ["resize(<typed>, <size>);", "resize(<typed>, <size>);", "detach(<typed>);"],
    "views": ["resize(d, <size>);", "detach(d);"],
    "strings": ["minorgc();"],
    "arguments": ["minorgc();"],
    "calls": ["a.length = <size>;", "delete a[<const>];"],
    "allocation": ["minorgc();"],
    "collections": ["m.clear();", "m.delete(<const>);", "minorgc();"],
    "regexps": ["GLOBAL$.lastIndex = <const>;", "STICKY$.lastIndex = <const>;"],
    "wasm": ["minorgc();"],
}

RULES["change_object"] = forms("""
    delete <obj>.<key>;
    <obj>.<new> = 81;
    Object.freeze(<obj>);
    Object.preventExtensions(<obj>);
    Reflect.setPrototypeOf(<obj>, i > j ? base : derived);
    Reflect.setPrototypeOf(derived, { c: 82, e: 83 });
    Reflect.defineProperty(<obj>, "<key>", { get: Math.clz32, configurable: true });
    Reflect.defineProperty(<obj>, "<key>", { writable: false });
    derived.<key> = 84;
    delete base.<key>;
""")
RULES["mutation"] = forms("""
    o.<new> = value;
    o.<key> = value;
    delete o.<key>;
    if (value & 1) o.<new> = value;
    if (value > 5) delete o.<key>;
    delete o.<key>; o.<key> = value;
""")

GLOBALS = {
    "O$": "const O$ = <objects>(1);",
    "A$": "const A$ = <arrays>(2);",
    "T$": "const T$ = <typed_arrays>(3);",
    "S$": "const S$ = <strings>(4);",
    "NANS$": "const NANS$ = <nans>(5);",
    # Ion unboxes as it loads `held`, so a bailout has only the guard's own operand to go on with.
    "hold$": "function hold$(held) { with ({}); return { held }; }",
    "read$": "function read$(o) { return o.<key> + o.<key>; }",
    "mutate$": "function mutate$(o, value) { <mutation> return o.<key>; }",
    "Made$": "function Made$(v, o) { this.a = v; this.<key> = o.b; this.c = 3; this.next = o; }",
    "walk$": "function* walk$(o) { yield o.<key>; yield o.<key>; delete o.<new>; yield o.a; }",
    "element$": "function element$(array, i) { return array[i]; }",
    "shrink$": "function shrink$(array) { array.pop(); return 1; }",
    "argument$": "function argument$(i) { return arguments[i]; }",
    "rest$": "function rest$(i, ...rest) { return rest[i]; }",
    "forward$": "function forward$() { return ((i, ...r) => r[i]).apply(null, arguments); }",
    "aliased$": "function aliased$(i, v) { v = 5; arguments[i] = 6; return v + arguments[i]; }",
    "counted$": "function* counted$(i, v) { yield arguments[i]; yield v; yield arguments[i + 1]; }",
    "wide$": "function wide$(a, b, c, d, e, f) { return f ?? d ?? b; }",
    "last$": "function last$(...all) { return all[all.length - 1]; }",
    "BOUND$": "const BOUND$ = ((i, ...rest) => rest[i]).bind(null, 2, 5, 6, 7, 8);",
    "CALLEES$": "const CALLEES$ = callees();",
    "Listed$": "function Listed$(first, ...items) { this.items = new.target ? items : first; }",
    "upTo$": "function* upTo$(end) { for (let k = 0; k < end; k++) yield k; }",
    "relay$": "function* relay$(n) { try { yield* [n, yield n]; } finally { n++; } }",
    "counter$": "function counter$(count) { return step => (count += step); }",
    "Derived$": "class Derived$ extends Point { #v; constructor(v, ...more) { super(more.length); "
    "this.#v = v; } get hidden() { return this.#v; } sum() { return this.<key> + this.#v; } }",
    "WEAK$": "const WEAK$ = new WeakMap();",
    "GLOBAL$": "const GLOBAL$ = /<re_source>/g<re_flags>;",
    "STICKY$": "const STICKY$ = /<re_source>/y<re_flags>;",
    "W$": wasm_grammar.MODULE,
}
RULES["nans"] = ["typed.nans64", "typed.nans64", "typed.nans32"]

# The makers of runtime.js. The plainest come first.
RULES["objects"] = makers(
    "objects",
    "literal constructed dynamicSlots inheriting reordered dictionary doubles mixed small orphan "
    "accessors frozen sealed indexed megamorphic proxy",
)
RULES["arrays"] = makers(
    "arrays", "packed doubles holes shifted short empty unfilled mixed frozen inheriting sparse"
)
RULES["typed_arrays"] = makers(
    "typed",
    "int32 uint8 tracking float64 int16 uint32 clamped empty offset fixedInResizable nans64 nans32",
)
RULES["views"] = makers("views", "whole offset tracking nans short")
RULES["strings"] = makers(
    "strings",
    "inline rope twoByte dependent atom empty inlineTwoByte flat latin1InTwoBytes external "
    "mixedRope deepRope dependentTwoByte",
)
RULES["collections"] = makers("collections", "map set stringMap mixedSet emptyMap thinnedMap")
RULES["references"] = makers(
    "references", "point solid ints box refs noInts small none object string double"
)

OPERANDS = {
    "objects": {"o": "objects", "p": "objects"},
    "arrays": {"a": "arrays"},
    "typed": {"t": "typed_arrays"},
    "views": {"d": "views"},
    "strings": {"s": "strings"},
    "arguments": {},
    "calls": {"a": "arrays"},
    "allocation": {},
    "collections": {"m": "collections"},
    "regexps": {"s": "strings"},
    "wasm": {"r": "references"},
}

WILD_INDICES = [
    *("-1", "-1", "-2", "7", "8", "8", "9", "15", "16", "47", "1000"),
    *("0x7fffffff", "0x7ffffffe", "-0x80000000", "2 ** 32", "1.5", "-0", "NaN", '"1"'),
]
