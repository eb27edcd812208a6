import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.errors import UserError
from specmonkey.lab.transport.options import MAX_HOSTS, SshHost, read_hosts


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("zen3", SshHost(host="zen3")),
        ("ssh://me@Lab.example:2222/", SshHost(host="Lab.example", user="me", port=2222)),
        ("me@corp@box", SshHost(host="box", user="me@corp")),
        ("me@2001:db8::1", SshHost(host="2001:db8::1", user="me")),
        ("[::1]:2222", SshHost(host="::1", port=2222)),
    ],
)
def test_a_host_is_read_as_ssh_users_write_it(typed, expected):
    assert read_hosts([typed], None) == [expected]


@given(
    hosts=st.lists(
        st.sampled_from(["a", "zen-3", "192.0.2.7", "x.example"]), min_size=1, unique=True
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    ending=st.sampled_from(["\n", "\r\n", "\r", " \t\n\n", " # café, b\n", ",\n", ", "]),
)
def test_a_file_gives_the_same_hosts_however_it_was_saved(
    tmp_path_factory, hosts, encoding, ending
):
    file = tmp_path_factory.getbasetemp() / "hosts.txt"
    file.write_bytes(ending.join([*hosts, hosts[0].upper()]).encode(encoding))
    assert read_hosts([], file) == [SshHost(host=host) for host in hosts]


def test_a_file_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "hosts").write_text("zen3\n", encoding="utf-16")
    with pytest.raises(UserError, match="not UTF-8"):
        read_hosts([], tmp_path / "hosts")


@given(st.text(st.sampled_from("a1-@:[]/.;$ '\n"), max_size=12))
def test_no_host_can_pass_for_an_option_or_a_command(typed):
    try:
        hosts = read_hosts([typed], None)
    except UserError:
        return
    for word in (word for host in hosts for word in (host.host, host.user or "a")):
        assert not word.startswith("-")
        assert not set(word) & set(";$ '\n/")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\n192.0.2.1 b\n", "'192.0.2.1 b' in line 2"),
        ("a:70000", "not a host"),
        ("-v", "not a host"),
        ("me@a\nyou@A", "two users"),
        ("# none yet\n", "names no host"),
        ("\n".join(f"h{n}" for n in range(MAX_HOSTS + 1)), f"More than {MAX_HOSTS}"),
        ("#" * 2**21, "larger than 1 MiB"),
    ],
    ids=range(7),
)
def test_a_doubtful_file_is_refused(tmp_path, content, message):
    (tmp_path / "hosts").write_text(content)
    with pytest.raises(UserError, match=message):
        read_hosts([], tmp_path / "hosts")
