"""What a program's wasm module is made of, in the notation of grammar.py.

Its functions have any reference `$r`, a struct `$s`, arrays `$a` of integers and `$b` of
references, indices `$i` and `$j`, a counter `$k` and the result `$h`. runtime.js has the types.
"""

from generated.notation import forms

RULES = {
    "w_index": [
        *["(local.get $i)"] * 3,
        *("(local.get $j)", "(local.get $k)", "(local.get $k)", "(i32.const 0)", "(i32.const 3)"),
        "(i32.and (local.get $h) (i32.const 7))",
        "(i32.add (local.get $k) (local.get $i))",
    ],
    "w_length": ["(i32.and <w_index> (i32.const 31))", "(i32.const 8)", "(i32.const 40)"],
    "w_type": ["$point", "$point", "$solid", "$box", "$ints", "$refs", "i31", "eq", "struct"],
    "w_any": forms("""
        (local.get $r)
        (local.get $r)
        (local.get $s)
        (global.get $kept)
        (array.get $refs (local.get $b) <w_index>)
        (struct.get $point $next (local.get $s))
        (ref.i31 (local.get $h))
    """),
    "w_point": forms("""
        (local.get $s)
        (struct.new $point (local.get $h) <w_any>)
        (struct.new $solid <w_index> <w_any> (i64.const 0x41414141))
        (struct.new_default $solid)
    """),
    # A failed cast ends the call, so most get any reference only beside an unusual index.
    "w_or": ["(result anyref) <w_any>"],
    "w_wild": [
        "(i32.gt_u (local.get $i) (i32.const 6))",
        "(i32.gt_u (local.get $j) (i32.const 6))",
    ],
    "w_solid": ["(select <w_or> (struct.new_default $solid) <w_wild>)"],
    "w_ints": forms("""
        (array.new $ints (local.get $h) <w_length>)
        (array.new_default $ints <w_length>)
        (array.new_fixed $ints 5 <w_index> <w_index> (local.get $h) (i32.const 1) (i32.const 2))
    """),
    "w_function": forms("""
        (ref.func $twice)
        (ref.func $imported)
        (select (result (ref $unary)) (ref.func $twice) (ref.func $tail) <w_index>)
        (ref.cast (ref $unary) (table.get (i32.and <w_index> (i32.const 3))))
    """),
    "w_int": forms("""
        (array.get $ints (local.get $a) <w_index>)
        (array.get $ints (local.get $a) (array.get $ints (local.get $a) <w_index>))
        (array.get_u $bytes (array.new $bytes (local.get $h) <w_length>) <w_index>)
        (array.len <w_ints>)
        (struct.get $point $x <w_point>)
        (struct.get $point $x (ref.cast (ref $point) (select <w_or> <w_point> <w_wild>)))
        (i32.wrap_i64 (struct.get $solid $z (ref.cast (ref null $solid) <w_solid>)))
        (array.get $ints (ref.cast (ref $ints) (select <w_or> (local.get $a) <w_wild>)) <w_index>)
        (i31.get_u (ref.cast i31ref (select <w_or> (ref.i31 <w_index>) <w_wild>)))
        (ref.test (ref <w_type>) <w_any>)
        (ref.is_null (ref.cast eqref <w_any>))
        (call_ref $unary <w_index> <w_function>)
        (call_ref $unary (local.get $h) <w_function>)
        (call_indirect (type $unary) (local.get $h) <w_index>)
        (call $imported <w_index>)
        (i32.load8_u (i32.load8_u <w_index>))
    """),
    "w_mix": ["(local.set $h (i32.add (i32.mul (local.get $h) (i32.const 31)) <w_int>))"],
    "w_simple": [
        *["<w_mix>"] * 7,
        *forms("""
            (array.set $ints (local.get $a) <w_index> <w_int>)
            (array.set $refs (local.get $b) <w_index> <w_point>)
            (array.fill $ints (local.get $a) <w_index> (local.get $h) <w_index>)
            (array.copy $ints $ints (local.get $a) <w_index> <w_ints> <w_index> <w_index>)
            (struct.set $point $x (local.get $s) <w_int>)
            (struct.set $point $next (local.get $s) <w_any>)
            (local.set $s <w_point>)
            (local.set $a <w_ints>)
            (local.set $b (array.new $refs <w_any> <w_length>))
            (local.set $r <w_any>)
            (global.set $kept <w_point>)
            (i32.store8 <w_index> (local.get $h))
        """),
    ],
    "w_statement": [
        *["<w_simple>"] * 5,
        "(if <w_int> (then <w_simple>) (else <w_simple>))",
        "(if (ref.test (ref $point) (local.get $r))"
        " (then (local.set $s (ref.cast (ref $point) (local.get $r))) <w_mix>))",
        "(block $done (local.set $k (i32.const 0)) (loop $again <w_simple>"
        " (br_if $done (i32.eqz (i32.and (local.get $h) (i32.const 15))))"
        " (local.set $k (i32.add (local.get $k) (i32.const 1)))"
        " (br_if $again (i32.lt_u (local.get $k) (i32.const 3)))))",
        "(block $two (block $one (block $zero (br_table $zero $one $two <w_index>))"
        " <w_simple>) <w_simple>)",
        "(block $other (local.set $a (block $is (result (ref $ints))"
        " (drop (br_on_cast $is anyref (ref $ints) <w_any>)) (br $other))) <w_mix>)",
        "(drop (block $other (result anyref)"
        " (local.set $s (br_on_cast_fail $other anyref (ref $point) <w_any>))"
        " <w_mix> (ref.null any)))",
        "(block $null (local.set $r (br_on_null $null <w_any>)) <w_simple>)",
        "(local.set $r (block $caught (result anyref) (try_table (catch $thrown $caught)"
        " (if <w_index> (then (throw $thrown <w_any>))) <w_simple>) (local.get $r)))",
    ],
    "w_body": [
        """(param $given externref) (param $i i32) (param $j i32) (result i32)
    (local $r anyref) (local $s (ref null $point)) (local $a (ref null $ints))
    (local $b (ref null $refs)) (local $h i32) (local $k i32)
    (local.set $r (any.convert_extern (local.get $given)))
    (local.set $s (struct.new $point (local.get $j) (local.get $r)))
    (local.set $a (array.new $ints (local.get $j) (i32.const 8)))
    (local.set $b (array.new $refs (local.get $r) (i32.const 8)))
    <w_statement>
    <w_statement>
    <w_statement>
    <w_mix>
    (local.get $h)"""
    ],
}

MODULE = """const W$ = instantiate(`
  (import "" "f" (func $imported (type $unary)))
  (memory 1) (tag $thrown (param anyref)) (global $kept (mut anyref) (ref.null any))
  (table 6 funcref) (elem (i32.const 0) func $twice $tail $imported $twice $tail $other)
  (func $twice (type $unary) (i32.shl (local.get 0) (i32.const 1)))
  (func $tail (type $unary) (return_call_ref $unary (local.get 0) (ref.func $twice)))
  (func $other (param anyref) (result i32) (ref.is_null (local.get 0)))
  (func (export "kept") (result externref) (extern.convert_any (global.get $kept)))
  (func (export "f") <w_body>)
  (func (export "g") <w_body>)`, <w_import>);"""

RULES["w_import"] = ["n => n + 1", "(n, missing, more) => n + [missing, more].length", "Math.abs"]
