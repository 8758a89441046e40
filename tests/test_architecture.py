import ast
import shutil
from pathlib import Path

from support import ROOT, run_python

import frayed

PACKAGE = Path(frayed.__file__).parent
LAYERS = [
    *("errors", "limits", "thresholds", "progress", "parallel", "rows", "labels"),
    *("kernels", "engine", "tables", "convert", "model", "io", "mine", "evaluate"),
    *("associate", "synthetic", "sklearn", "plot", "reporting", "spark", "cli"),
]
UPWARD = {("model", "reporting")}  # the `report` method, imported when it is called


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_point_one_way_and_only_kernels_use_numba():
    for path in PACKAGE.glob("**/*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for package, layer, *_ in ([*name, ""] for name in imported(path)):
            assert package != "numba" or own == "kernels", path
            if package == "frayed" and layer in LAYERS and not own.startswith("__"):
                assert LAYERS.index(layer) <= LAYERS.index(own) or (own, layer) in UPWARD, path


def test_oracles_do_not_import_frayed():
    for path in (ROOT / "tests" / "oracles").glob("*.py"):
        assert "frayed" not in {name[0] for name in imported(path)}


CALL_A_KERNEL = """
import numpy as np
from frayed.kernels.caller import call
print(call(np.zeros(1)))
"""


def test_a_cached_kernel_sees_an_edit_to_its_callee(tmp_path):
    kernels = shutil.copytree(PACKAGE, tmp_path / "frayed") / "kernels"
    start = "from frayed.kernels.compiler import helper, kernel\n"
    (kernels / "caller.py").write_text(
        f"{start}from frayed.kernels.callee import value\n@kernel\ndef call(a): return value()\n"
    )
    for value in (1, 22):
        (kernels / "callee.py").write_text(f"{start}@helper\ndef value(): return {value}\n")
        run = run_python("-c", CALL_A_KERNEL, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path)})
        assert int(run.stdout) == value
    assert len(list(tmp_path.glob("**/*.nbi"))) == 2


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    code = "from frayed.engine.weighted import *\n"
    code += "print(count_items(Job(''), Rows(None, np.ones(2, int)), 2))"
    run = run_python("-c", code, env={"NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache")})
    assert run.stdout.strip() == b"[0 2]"
