"""Reports in every format, from saved results; the HTML is measured in Chromium."""

import csv
import html
import io
import json
import random
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import report_samples as samples
from harness import clroof, write

KINDS = samples.every_kind()
NASTY = "=1+</title></style><script>x=1</script><img src=x onerror=x>\"'&amp;|`*[a](b)*@me;-2\x1b"
# Strings that choose a view or a wording, which stay so that every view is reached.
CHOICES = {"command", "status", "bound", "rank", "kind", "space", "problem", "limiter"}
ELEMENTS = set("html head meta title style body header main footer h1 h2 h3 p div section span "
               "a b i u ul li dl dt dd code pre table thead tbody tr th td details summary "
               "figure svg g path rect circle text".split())


def render(folder, *results):
    """The reports by extension, of one result or an overlay of several."""
    inputs = [write(folder / f"in{i}.json", result) for i, result in enumerate(results)]
    outputs = {kind: folder / f"out.{kind}" for kind in ("html", "svg", "md", "csv", "txt", "json")}
    clroof("report", *inputs, *(f"-o{path}" for path in outputs.values()))
    return {kind: path.read_text() for kind, path in outputs.items()}


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def poisoned(value, key=""):
    if isinstance(value, dict):
        mark = NASTY if key in ("params", "skipped", "transfers") else ""
        return {mark + name: poisoned(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [poisoned(item, "" if key == "command" else key) for item in value]
    return NASTY + value if isinstance(value, str) and key not in CHOICES else value


def damaged(value, draw):
    if draw.random() < 0.06:
        return draw.choice([None, "", "x", 0, -1, 1e308, -1e308, 1e-308, 2**63 - 1, True, [], {},
                            [None], [[1]]])
    if isinstance(value, dict):
        return {key: damaged(item, draw) for key, item in value.items() if draw.random() > 0.04}
    return [damaged(item, draw) for item in value] if isinstance(value, list) else value


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """What Chromium makes of every view, in the dark scheme, at a desk's and a phone's width."""
    folder = tmp_path_factory.mktemp("pages")
    slow = samples.result("analyze", [samples.kernel(rate=1e10)], "Processor", 0.01)
    pages = {name: render(folder, result)["html"] for name, result in KINDS.items()}
    pages["overlay"] = render(folder, KINDS["analyze"], slow)["html"]
    for name, count, spread in [("few", 12, 0.3), ("fifty", 50, 1.5), ("heap", 50, 0)]:
        pages[name] = render(folder, samples.crowd(count, spread))["html"]
    pages["nasty kernel"] = render(folder, poisoned(KINDS["analyze"]))["html"]
    pages["nasty overlay"] = render(folder, *map(poisoned, KINDS.values()))["html"]
    frames = [{"name": f"{name} {width}", "width": width, "html": page}
              for name, page in pages.items() for width in (1000, 360)]
    write(folder / "pages.js", f"const PAGES = {json.dumps(frames)};")
    script = Path(__file__).with_name("report_measure.js").as_uri()
    page = write(folder / "all.html", '<!DOCTYPE html><meta charset="utf-8"><body>'
                 f'<script src="pages.js"></script><script src="{script}"></script>')
    # The sandbox cannot start as root, as in most containers. No name resolves.
    done = subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--blink-settings=preferredColorScheme=0", f"--user-data-dir={folder / 'profile'}",
         "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120, check=True)
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout, re.S)[1]))
    assert len(found) == len(frames)
    return found


def test_no_label_covers_another_or_is_cut_off(measured):
    assert {name: page["faults"] for name, page in measured.items() if page["faults"]} == {}
    for name in ("analyze", "roof", "line", "map", "sizes", "profile", "lab", "overlay"):
        assert measured[f"{name} 1000"]["plots"] == measured[f"{name} 360"]["plots"] > 0


@pytest.mark.parametrize("name", ["fifty 1000", "fifty 360", "heap 1000", "heap 360"])
def test_fifty_kernels_each_have_a_label_a_tooltip_and_a_link(measured, name):
    assert measured[name]["labelled"] == 50
    assert measured[name]["ceilings"] == 5


def test_pages_fit_their_width_go_dark_and_link_only_within_themselves(measured):
    for name, page in measured.items():
        assert page["overflow"] == 0, name
        assert page["dead_links"] == [], name
        assert sum(map(int, re.findall(r"\d+", page["background"]))) < 120, name


def test_markup_in_names_paths_and_source_stays_text(measured):
    for name, page in measured.items():
        assert set(page["elements"]) <= ELEMENTS, name
        assert [key for key in page["attributes"] if key.startswith(("on", "src"))] == [], name
    text = measured["nasty kernel 1000"]["text"]
    for after in ("tiled", "t.cl", "/* Transposes"):
        assert NASTY.replace("\x1b", "\ufffd") + after in text


def test_a_kernel_opens_with_its_verdict(measured):
    text = measured["analyze 1000"]["text"]
    order = ["Bound by local memory; one fix makes it 2.10× faster", "93.0 µs", "Findings",
             "Memory only", "DRAM 4.00 TB/s", "tile[lx][ly + r];", "31 passes a request"]
    places = [text.index(words) for words in order]
    assert places == sorted(places)


@pytest.mark.parametrize("kind", KINDS)
def test_other_formats_keep_text_as_text(tmp_path, kind):
    reports = render(tmp_path, poisoned(KINDS[kind]))
    tags = {node.tag.split("}")[1] for node in ElementTree.fromstring(reports["svg"]).iter()}
    assert {"text"} <= tags <= ELEMENTS
    prose = re.sub(r"(?ms)^```$.*?^```$|\\.|</?(code|summary|details( open)?)>", "", reports["md"])
    assert not re.search(r"[<>`\[\]]|@me", prose)
    for table in re.findall(r"(?m)(?:^\|.*\n)+", prose):
        assert len({line.count("|") for line in table.splitlines()}) == 1
    for separator in ",;":
        for row in csv.reader(io.StringIO(reports["csv"]), delimiter=separator):
            assert [field for field in row if field.startswith(("=", "+", "@", "-2"))] == []
    assert [name for name, report in reports.items() if "\x1b" in report] == []


@pytest.mark.parametrize("kind", KINDS)
def test_any_key_may_be_absent_or_wrong(tmp_path, kind):
    for seed in range(6):
        draw = random.Random(seed)
        result = {key: damaged(value, draw) for key, value in KINDS[kind].items()}
        result.update(format=1, command=KINDS[kind]["command"],
                      kernels=[damaged(kernel, draw) for kernel in KINDS[kind]["kernels"]])
        reports = render(tmp_path, *[result] * (1 + seed % 2))
        assert ElementTree.fromstring(reports["svg"]).tag.endswith("svg")
        assert reports["html"].count("<details") == reports["html"].count("</details>")
        assert len({len(row) for row in csv.reader(io.StringIO(reports["csv"]))}) == 1


def readable(reports):
    """The three layouts as their words, in lower case and on one line."""
    body = html.unescape(re.sub("<.*?>", "", reports["html"].split("<main>")[1]))
    return [" ".join(text.replace("\\", "").lower().split())
            for text in (reports["txt"], reports["md"], body)]


def test_every_layout_names_the_models_and_gives_the_same_warnings(tmp_path):
    kernel = samples.kernel(seconds=1e-5)
    kernel["time"]["spread"] = 0.3
    kernel["transfer"] = {"seconds": 1.1e-3}
    kernel["findings"][0].update(models=["nvidia", "intel"], speedup=110)
    kernel["access"]["models"] = [{"model": "nvidia"}, {"model": "intel"}]
    for text in readable(render(tmp_path, samples.result("analyze", [kernel]))):
        assert "on nvidia, intel" in text and "the times vary widely" in text
        assert "110 times the kernel" in text and re.search("makes it 110[x×] faster", text)


@pytest.mark.parametrize("share, shown", [(0.5, True), (0.1, False)])
def test_steering_and_private_traffic_show_where_they_matter(tmp_path, share, shown):
    kernel = samples.kernel(seconds=1e-4)
    kernel["variants"]["steering"] = {"median_s": share * 1e-4}
    kernel["work"]["private_store_bytes"] = 5e6 if shown else 0
    for text in readable(render(tmp_path, samples.result("analyze", [kernel]))):
        assert ("steering" in text) == shown
        assert bool(re.search(r"private\W*5.00 mb stored", text)) == shown


@pytest.mark.parametrize("bound, headline, rows", [
    ("memory", "bound by global memory", ["memory only", "dram"]),
    ("local-memory", "bound by local memory", ["memory only", "local memory"]),
    ("compute", "bound by arithmetic", ["math only", "fp32"]),
    ("balanced", "balanced between memory and", ["memory only", "math only", "dram", "fp32"]),
    ("launch", "bound by the launch", ["empty"]),
    ("latency", "bound by latency", []),
])
def test_every_layout_has_one_headline_and_marks_the_rows_it_names(tmp_path, bound, headline, rows):
    kernel = samples.kernel(bound=bound)
    kernel["variants"]["math"] = {"median_s": 5e-5}
    reports = render(tmp_path, samples.result("analyze", [kernel]))
    assert all(headline in text for text in readable(reports))
    for kind, mark in [("txt", r"(?m)^> (.*?)  "), ("md", r"(?m)^\| \*\*(.*?)\*\*"),
                       ("html", r'<tr class="strong"><td class="name">(.*?)<')]:
        assert re.findall(mark, reports[kind].lower()) == rows, kind


def test_every_layout_names_the_limiter_with_its_traffic_and_resources(tmp_path):
    reports = render(tmp_path, KINDS["units"])
    for text in readable(reports):
        for words in ("bound by l2", "~90%", "120 mb", "2.00 gb", "line 8 (~100%)",
                      "~97%", "50%, limited by registers", "128 b", "9.00 tb/s"):
            assert words in text
    assert re.findall(r"(?m)^> (.*?)  ", reports["txt"]) == ["L2"]
    assert "| line 8 | ~6.00 GB | ~97% | ~2.12 GB | ~50% | ~120 MB |" in reports["md"].replace(
        "\\", "")


def test_an_idle_unit_is_never_shown_as_the_evidence(tmp_path):
    text = render(tmp_path, samples.result("analyze", [samples.by_units(share=0.05)]))["txt"]
    assert re.findall(r"(?m)^> (.*?)  ", text) == ["memory only"]
    assert "L2 ~5.0%, arithmetic ~1.5%" in text


def test_a_third_cache_that_limits_is_named_with_its_own_bytes(tmp_path):
    kernel = samples.by_units()
    kernel["units"][0]["part"] = "L3"
    kernel["traffic"].update(l3_read_bytes=7e7, l3_write_bytes=8e7)
    text = render(tmp_path, samples.result("analyze", [kernel]))["txt"]
    assert "bound by L3" in text and re.search(r"(?m)^> L3 .* 70.0 MB read, 80.0 MB written", text)


def test_targets_stand_side_by_side_with_predicted_times_and_each_finding_once(tmp_path):
    reports = render(tmp_path, KINDS["side by side"])
    assert re.findall(r"(?m)^  (one|two) +(\S+) us  L2", reports["txt"]) == [
        ("one", "~300"), ("two", "~700")]
    assert reports["txt"].count("[bank-conflict]") == reports["txt"].count("A note.") == 1
    assert "on one; likewise on two" in reports["txt"]
    assert "TWO (modelled)" in reports["html"] and "~85.7 GFLOP/s" in reports["html"]


@pytest.mark.parametrize("kind", KINDS)
def test_no_format_passes_on_a_control_or_reordering_character(tmp_path, kind):
    text = json.dumps(poisoned(KINDS[kind])).replace("\\u001b", "\\u009b\\u202e\\u2066")
    reports = render(tmp_path, json.loads(text))
    assert "???" in reports["txt"]
    assert [name for name, report in reports.items()
            if re.search("[\x9b\u202e\u2066]", report)] == []


def test_a_sweep_of_many_parameters_fits_the_terminal(tmp_path):
    result = samples.sweep([8, 16], [1, 2])
    for kernel in result["kernels"]:
        kernel["params"].update({f"A_LONG_NAME_{i}": 16 for i in range(8)})
    lines = render(tmp_path, result)["txt"].splitlines()
    assert max(map(len, lines)) <= 80
    assert [line.split()[:14] for line in lines if line.startswith(">")] == [
        [">", "16", "1", *["16"] * 8, "100", "us", "best"]]


def test_points_and_ceilings_lie_where_the_axes_say(tmp_path):
    kernels = [samples.kernel("low", 0.1, 4e11, "memory"), samples.kernel("mid", 1, 4e12, "memory"),
               samples.kernel("top", 100, 6e13, "memory")]
    svg = render(tmp_path, samples.result("analyze", kernels))["svg"]
    low, mid, top = [tuple(map(float, dot)) for dot in re.findall('cx="(.*?)" cy="(.*?)"', svg)[:3]]
    tick = re.search(r'class="tick" x="(\S+)" y="\S+" textLength="(\S+)"[^>]*>1<', svg)
    assert mid[0] == pytest.approx(float(tick[1]) + float(tick[2]) / 2, abs=0.2)
    assert top[0] - mid[0] == pytest.approx(2 * (mid[0] - low[0]), abs=0.4)
    dram, fp32 = [list(map(float, line)) for line in
                  re.findall(r'class="line " d="M(\S+) (\S+)L(\S+) (\S+)"', svg)]
    assert fp32[1] == fp32[3] == top[1]
    for x, y in (low, mid):
        slope = (dram[3] - dram[1]) / (dram[2] - dram[0])
        assert y == pytest.approx(dram[1] + slope * (x - dram[0]), abs=0.3)


def test_lanes_are_drawn_on_their_banks_and_sectors(tmp_path):
    page = render(tmp_path, KINDS["analyze"])["html"]
    assert "lane 30: byte 3840, bank 0" in page and "lane 31" not in page
    assert page.count('<rect class="solid bad"') == 2 * 30
    assert "16 sectors of 32 bytes" in page


def test_a_heat_map_has_each_time_in_its_row_and_column(tmp_path):
    svg = render(tmp_path, samples.sweep([8, 16, 32], [1, 16]))["svg"]
    labels = [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert labels[:13] == ["Y", "1", "200 µs", "100 µs", "300 µs",
                           "16", "700 µs", "600 µs", "build failed", "8", "16", "32", "X"]


def test_csv_has_a_row_for_each_kernel_in_base_units(tmp_path):
    table = rows(render(tmp_path, KINDS["line"])["csv"])
    assert [row["params.X"] for row in table] == ["4", "8", "16", "32", "64"]
    assert float(table[2]["time.median_s"]) == 1e-4
    assert (table[2]["rank"], table[2]["findings"]) == ("best", "bank-conflict")
    assert (table[4]["status"], table[4]["time.median_s"]) == ("compile", "")
    figures = {row["figure"]: row["value"] for row in rows(render(tmp_path, KINDS["roof"])["csv"])}
    assert (float(figures["caches.1.bandwidth"]), figures["flops.fp16"]) == (9e12, "")


def test_a_comparison_fits_a_pull_request_with_regressions_first(tmp_path):
    result = samples.compare()
    result["kernels"] = result["kernels"][:1] * 3000 + result["kernels"][1:]
    markdown = render(tmp_path, result)["md"]
    assert len(markdown) < 65536 and "**1 regression**" in markdown
    assert "| worse | **regression: slower** | 1.00 ms | 1.25 ms | +25% |" in markdown
    assert markdown.index("| worse") < markdown.index("| good")


def test_an_overlay_shows_every_device_in_every_format(tmp_path):
    slow = samples.result("analyze", [samples.kernel(rate=1e10, seconds=0.005)], "Processor", 0.01)
    reports = render(tmp_path, KINDS["analyze"], slow)
    assert [kind for kind, text in reports.items() if "Processor" not in text] == []
    assert "DRAM 4.00 TB/s" in reports["svg"] and "DRAM 40.0 GB/s" in reports["svg"]
    assert "5.00 ms" in reports["txt"] and max(map(len, reports["txt"].splitlines())) <= 80
    assert [row["result"] for row in rows(reports["csv"])] == ["in0", "in1"]
    again = json.loads(render(tmp_path, KINDS["roof"], json.loads(reports["json"]))["json"])
    assert [result["command"] for result in again["results"]] == ["roof", "analyze", "analyze"]
    assert [kernel["result"] for kernel in again["kernels"]] == [1, 2]


def test_bad_input_is_named_and_leaves_the_output_alone(tmp_path):
    good, output = write(tmp_path / "good.json", KINDS["roof"]), write(tmp_path / "r.html", "kept")
    for bad, cause in [(tmp_path / "none.json", "No such file"),
                       (write(tmp_path / "cut.json", '{"format": 1'), "not JSON"),
                       (write(tmp_path / "launch.json", {"source": "k.cl"}), "not a clroof")]:
        complaint = clroof("report", good, bad, "-o", output, status=2).stderr
        assert bad.name in complaint and cause in complaint
    assert output.read_text() == "kept"
    assert ".html" in clroof("report", good, "-o", tmp_path / "r.pdf", status=2).stderr


def test_a_file_named_roofline_gets_the_roofline(tmp_path):
    saved = write(tmp_path / "sweep.json", KINDS["line"])
    clroof("report", saved, "-o", tmp_path / "gemm-roofline.svg", "-o", tmp_path / "gemm.svg")
    assert "<title>Roofline</title>" in (tmp_path / "gemm-roofline.svg").read_text()
    assert "<title>Time against X</title>" in (tmp_path / "gemm.svg").read_text()


def test_a_projection_says_so_and_shows_no_share_of_a_foreign_roof(tmp_path):
    result = samples.result("analyze", [samples.kernel()])
    result["roof"].update(projected=True, device="Elsewhere")
    result["kernels"][0]["roofline"].update(projected=True, least_s=3e-5)
    alone = render(tmp_path, result)["html"]
    assert "at best 30.0 µs" in alone and "700 GFLOP/s" not in alone
    for reports in (render(tmp_path, result), render(tmp_path, result, KINDS["analyze"])):
        for kind in ("svg", "html", "md"):
            assert re.search("projection.*Elsewhere|Elsewhere, projected", reports[kind]), kind


def test_only_shards_are_merged(tmp_path):
    write(tmp_path / "k.cl", "kernel void k(global int *a) { a[get_global_id(0)] = 1; }")
    launch = write(tmp_path / "k.json", {"source": "k.cl", "global": [64], "local": ["L"],
                                         "params": {"L": [4, 8]}, "args": {"a": {"count": 64}}})
    shards = [tmp_path / f"shard{k}.json" for k in (1, 2)]
    for k, shard in enumerate(shards):
        clroof("sweep", launch, "--timing-only", "--budget", 0.1, "--shard", f"{k + 1}/2",
               "-o", shard)
    merged = render(tmp_path, *(json.loads(shard.read_text()) for shard in shards))
    assert [row["params.L"] for row in rows(merged["csv"])] == ["4", "8"]
    assert "Sweep of k" in merged["html"] and "Time against L" in merged["svg"]
    whole = json.loads(merged["json"])
    assert json.loads(render(tmp_path, whole, whole)["json"])["command"] == "report"


def test_markdown_has_no_heading_for_the_source_that_it_leaves_out(tmp_path):
    saved = write(tmp_path / "in.json", samples.result("analyze", [samples.kernel()]))
    clroof("report", saved, "--source", "-o", tmp_path / "r.md", "-o", tmp_path / "r.html")
    assert "<h2>Source</h2>" in (tmp_path / "r.html").read_text()
    assert "# Source" not in (tmp_path / "r.md").read_text()


def test_a_real_analysis_shows_its_source_and_conflict(tmp_path):
    source = write(tmp_path / "a <b> & c.cl", """kernel void k(global float *a) {
        local float tile[1024]; // </td><script>
        tile[get_local_id(0) * 32] = a[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        a[get_global_id(0)] = tile[(31 - get_local_id(0)) * 32];
    }""")
    clroof("analyze", source, "--global", 64, "--local", 32, "--no-timing", "--model", "nvidia",
           "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "<th>a &lt;b&gt; &amp; c.cl</th>" in page and "// &lt;/td&gt;&lt;script&gt;" in page
    assert '<tr class=flagged><td class="number">' in page
    assert "32 passes a request, where 1 would do" in page and "lane 1: byte 128, bank 0" in page
