"""The page, as Python serves it."""

import gc
import json
import signal
import subprocess
import sys
import types
import urllib.error
import urllib.request
import webbrowser

import pytest

import lifeplane as lp

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def draw(address):
    request = json.dumps({"action": "toggle", "x": "9", "y": "9"}).encode()
    DIRECT.open(address + "do", request).close()


def test_the_page_edits_a_copy_which_outlasts_it():
    block = lp.Universe("block")
    with block.view(open=False, wait=False) as viewer:
        draw(viewer.address)
        with pytest.raises(OSError, match="cannot listen on port"):
            block.view(port=int(viewer.address.split(":")[2].split("/")[0]), wait=False)
    assert (block.population, viewer.universe.population) == (4, 5)
    with pytest.raises(urllib.error.URLError):
        draw(viewer.address)


@pytest.mark.parametrize("is_notebook", [False, True])
def test_a_notebook_shows_it_inline_and_a_prompt_opens_a_browser(monkeypatch, is_notebook):
    shell, opened = types.SimpleNamespace(**{"kernel": 1} if is_notebook else {}), []
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setattr(webbrowser, "open", opened.append)
    address = lp.Universe("block").view()._repr_html_().split('"')[1]
    gc.collect()
    draw(address)
    assert opened == ([] if is_notebook else [address])


def test_a_script_waits_for_ctrl_c_and_then_has_the_edits():
    code = (
        "import signal, lifeplane; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print(lifeplane.Universe('block').view(open=False).universe.population)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        draw(child.stdout.readline().strip())
        child.send_signal(signal.SIGINT)
        assert child.stdout.read().split()[-1] == "5"
