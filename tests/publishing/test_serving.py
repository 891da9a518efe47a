import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

PATIENCE = 120  # seconds; only a failing test waits this long
QUIET = 3  # a loop would start a new build within a second


def wait_for(address, text, log):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(address) as response:
            if text in response.read().decode():
                return
        time.sleep(0.2)
    raise AssertionError(f"{text!r} never appeared.\n{log.read_text()}")


def test_serve_follows_settings_and_templates_and_then_settles(project, tmp_path):
    template = project / "mine/pages/explore.md.j2"
    template.parent.mkdir(parents=True)
    source = '{% extends "default/pages/explore.md.j2" %}{% block introduction %}?{% endblock %}'
    template.write_text(source.replace("?", "First draft"))
    (project / "shadows.toml").write_text('templates = "mine"\n')
    with socket.create_server(("127.0.0.1", 0)) as probe:
        place = f"127.0.0.1:{probe.getsockname()[1]}"
    log, page = tmp_path / "log", f"http://{place}/report/explore/"

    with log.open("w") as output:
        command = ["mkdocs", "serve", "--dev-addr", place]
        server = subprocess.Popen(command, cwd=project, stdout=output, stderr=output)
    try:
        wait_for(page, "First draft", log)
        (project / "shadows.toml").write_text('templates = "mine"\n[explore]\nmax_words = 50\n')
        wait_for(page, "the first 50 of the 120", log)
        template.write_text(source.replace("?", "Second draft"))
        wait_for(page, "Second draft", log)
        for _ in range(4):  # writing the report sets off one more build, which changes nothing
            builds = log.read_text().count("Building documentation")
            time.sleep(QUIET)
            if log.read_text().count("Building documentation") == builds:
                break
        assert 3 <= log.read_text().count("Building documentation") == builds <= 7
        assert log.read_text().count("Writing the pages") == 3
    finally:
        server.terminate()
        server.wait()
