"""The globals that every script is given, in the real shell."""

import json
import random

import pytest

from specmonkey.projects.program import Program


@pytest.fixture
def run(run_program, tmp_path):
    def run(source):
        (tmp_path / "app.js").write_text(source)
        return run_program(Program(tmp_path / "app.js", is_module=False, inputs=()))

    return run


def test_console_formats_values_and_keeps_errors_apart(run):
    done = run(
        """const loop = { n: 1n }; loop.self = loop;
        console.log("%s is %d%%", "a", "5", [1, "b"], new Map([[1, null]]), loop);
        console.group("in"); console.info(new Uint8Array(1)); console.groupEnd();
        console.error("bad", -0); console.assert(true, "unseen");"""
    )
    assert done.stdout.splitlines() == [
        "a is 5% [ 1, 'b' ] Map(1) { 1 => null } "
        "{ n: 1n, self: { n: 1n, self: { n: 1n, self: [Object] } } }",
        "in",
        "  Uint8Array(1) [ 0 ]",
    ]
    assert done.stderr == "bad -0\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le", "utf-16be"])
def test_any_bytes_decode_as_python_decodes_them_whole_or_in_two_parts(run, encoding):
    chance = random.Random(1)
    edges = bytes.fromhex("00 41 7f 80 8f 90 9f a0 bf c1 c2 d8 dc df e0 ed ef f0 f4 f5")
    cases = [bytes(chance.choices(edges, k=chance.randrange(9))) for _ in range(2000)]
    cases.append(("aé☃😀" * 5000).encode(encoding))
    done = run(
        f"""print(JSON.stringify({[case.hex() for case in cases]}.map((hex, i) => {{
          const bytes = Uint8Array.fromHex(hex), cut = i % (bytes.length + 1);
          const decoder = new TextDecoder("{encoding}");
          const start = decoder.decode(bytes.subarray(0, cut), {{ stream: true }});
          return [start + decoder.decode(bytes.subarray(cut)), decoder.decode(bytes.buffer)];
        }})));"""
    )
    assert json.loads(done.stdout) == [[c.decode(encoding, errors="replace")] * 2 for c in cases]


def test_encoding_options(run):
    done = run(
        r"""const bytes = new TextEncoder().encode("\ufeffé\ud800");
        const fails = call => { try { call(); } catch (error) { return error.name; } };
        print(bytes.toHex(), new TextDecoder().decode(bytes).length,
          new TextDecoder("utf8", { ignoreBOM: true }).decode(bytes).length,
          new TextDecoder("latin1").decode(Uint8Array.of(0x80, 0x9f, 0xe9)),
          fails(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(1))),
          fails(() => new TextDecoder("koi8-r")),
          JSON.stringify(new TextEncoder().encodeInto("aé", new Uint8Array(2))));"""
    )
    assert done.stdout == 'efbbbfc3a9efbfbd 2 3 €Ÿé TypeError RangeError {"read":1,"written":1}\n'


def test_timers_wait_and_run_after_microtasks(run):
    done = run(
        """const start = performance.now();
        setTimeout(word => (print(word), queueMicrotask(() => print("its job"))), 0, "first");
        setTimeout(() => print("second"));
        clearTimeout(+setTimeout(() => print("cleared"), 1e8));
        setInterval(() => print("loose"), 1e8).unref();
        queueMicrotask(() => print("job"));
        let ticks = 0;
        const interval = setInterval(() => {
          if (++ticks === 3) { clearInterval(interval); print(performance.now() - start >= 29); }
        }, 10);"""
    )
    assert done.stdout.splitlines() == ["job", "first", "its job", "second", "true"]


@pytest.mark.parametrize("schedule", ["setTimeout", "queueMicrotask"])
def test_an_error_in_a_callback_fails_the_run_and_ends_the_timers(run, schedule):
    done = run(f"setInterval(() => {{}}, 1); {schedule}(() => {{ throw new Error('no'); }});")
    assert done.returncode


def test_performance_measures_between_marks(run):
    done = run(
        """performance.mark("a", { startTime: 2 }); performance.mark("b", { startTime: 7 });
        print(performance.measure("m", "a", "b").duration,
          performance.getEntriesByType("mark").length,
          Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000);"""
    )
    assert done.stdout == "5 2 true\n"
