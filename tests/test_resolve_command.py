import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def dateline(*arguments, **options):
    command = [sys.executable, "-m", "dateline_services", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", **options)


def test_plain_text_on_standard_input_gives_what_python_gives(geoparser):
    printed = json.loads(dateline("resolve", input="Flooding in Paris, Texas").stdout)
    assert printed["toponyms"] == geoparser.resolve("Flooding in Paris, Texas")["toponyms"] != []


def test_workers_keep_the_order_and_a_bad_line_costs_only_itself(tmp_path):
    lines = [json.dumps({"id": str(number), "text": f"Day {number} in Lima, Peru."}) for number in range(4500)]
    lines[7] = '{"id": "7"'
    (file := tmp_path / "in.jsonl").write_text("\n".join(lines))
    one, two = dateline("resolve", file), dateline("resolve", file, "--workers", 2)
    assert one.stdout == two.stdout
    assert [json.loads(line)["id"] for line in two.stdout.splitlines()] == [str(n) for n in range(4500) if n != 7]
    assert two.returncode == 1 and "in.jsonl" in two.stderr and "8" in two.stderr


def test_a_bad_setting_is_one_line_and_no_output(tmp_path):
    run = dateline("resolve", "--gazetteer", tmp_path, "--format", "csv", input="Oslo")
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert str(tmp_path) in run.stderr


def test_the_demo_tells_each_pair_of_namesakes_apart():
    shown = dateline("resolve", "--format", "text", ROOT / "examples/articles.jsonl").stdout
    assert all(place in shown for place in ("Lamar County", "Île-de-France", "Tbilisi", "Ontario"))


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, tmp_path / "site"], check=True)
    program = (
        "import dateline, dateline_schemas, dateline_services;"
        "print(dateline.__file__, dateline_schemas.__path__, dateline.Geoparser().resolve('Rain in Oslo.'))"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "site", text=True)
    assert shown.count(str(tmp_path)) >= 2 and "'country': 'NO'" in shown
