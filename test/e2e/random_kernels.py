"""Seeded random kernels whose work is known.

Their integer arithmetic mixes widths, signedness, vectors and casts, and is checked by the control
variant. Their control flow depends on the work-item's id alone, so it can be followed here, and
the counted accesses are volatile, so that no compiler may add or remove one.
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

ITEMS, GROUP = 32, 8
SCALARS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
LANES = ["", "", "2", "3", "4", "8"]


class Jump(Exception):
    """A break or a continue."""


@dataclass
class Statement:
    text: str
    run: Callable[[int, Counter[str]], None]


def sequence(parts: list[Statement]) -> Statement:
    def run(at: int, work: Counter[str]) -> None:
        for part in parts:
            part.run(at, work)
    return Statement("\n".join(part.text for part in parts), run)


def costing(text: str, **cost: int) -> Statement:
    return Statement(text, lambda at, work: work.update(cost))


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.types = [(self.random.choice(SCALARS), self.random.choice(LANES)) for _ in range(6)]

    def variable(self, scalar: str, lanes: str) -> str:
        number = self.random.randrange(len(self.types))
        own = self.types[number][1]
        picks = "".join(str(self.random.randrange(int(own or 1))) for _ in range(int(lanes or 1)))
        if not own:
            return f"({scalar}{lanes})(({scalar})x{number})"
        saturate = self.random.choice(["", "", "_sat"]) if lanes else ""
        return f"convert_{scalar}{lanes}{saturate}(x{number}.s{picks})"

    def expression(self, scalar: str, lanes: str, depth: int) -> str:
        """Free of undefined behaviour: what could overflow is done unsigned."""
        kind, unsigned = scalar + lanes, "u" + scalar.lstrip("u") + lanes
        if depth == 0:
            if self.random.random() < 0.2:
                return f"({kind})(({scalar}){self.random.choice([1, -1, 7, 100, -128, 255])})"
            return self.variable(scalar, lanes)
        a, b = (self.expression(scalar, lanes, self.random.randrange(depth)) for _ in range(2))
        widen = "" if lanes else "1u * "
        left, right = f"{widen}as_{unsigned}({a})", f"as_{unsigned}({b})"
        small = f"(({b} & ({scalar})7) + ({scalar})1)"
        forms = [f"as_{kind}(({unsigned})({left} {op} {right}))" for op in ("+", "-", "*", "<<")]
        forms += [f"{a} {op} {b}" for op in "&|^"]
        forms += [f"{a} {op} {small}" for op in ("/", "%", ">>")]
        forms += [f"{name}({a}, {b})" for name in ("min", "max", "add_sat", "hadd", "mul_hi")]
        forms += [f"{a} {op} {b} ? {b} : ({kind})~{a}" for op in ("<", ">=", "==")]
        forms += [f"clz({a})", f"popcount({a})"]
        return f"(({kind})({self.random.choice(forms)}))"

    def leaf(self) -> Statement:
        number = self.random.randrange(len(self.types))
        return self.random.choice([
            costing(f"x{number} = {self.expression(*self.types[number], 3)};"),
            costing(f"x{number} ^= {self.expression(*self.types[number], 2)};"),
            costing(f"own[{self.variable('uint', '')} & 3] += {self.expression('uint', '', 1)};"),
            costing("f = f * in[at & 15] + 0.5f;", fp32=2, global_load_bytes=4),
            costing(f"mine[me] = {self.expression('ushort', '', 1)};", local_store_bytes=2),
            costing("own[0] += mine[me];", local_load_bytes=2),
        ])

    def choice(self, arms: int) -> tuple[str, Callable[[int], int]]:
        times, plus = self.random.randrange(1, 9), self.random.randrange(9)
        return f"(at * {times} + {plus}) / 2 % {arms}", lambda at: (at * times + plus) // 2 % arms

    def branch(self, depth: int, looping: bool) -> Statement:
        arms = [self.block(depth - 1, looping) for _ in range(2)]
        text, pick = self.choice(2)
        return Statement(f"if ({text}) {{\n{arms[1].text}\n}} else {{\n{arms[0].text}\n}}",
                         lambda at, work: arms[pick(at)].run(at, work))

    def switch(self, depth: int) -> Statement:
        arms = [self.block(depth - 1, False) for _ in range(3)]
        text, pick = self.choice(4)
        taken = [arms[:2], arms[1:2], arms[2:], []]
        return Statement(f"switch ({text}) {{\ncase 0:;\n{arms[0].text}\ncase 1:;\n{arms[1].text}\n"
                         f"break;\ncase 2:;\n{arms[2].text}\n}}",
                         lambda at, work: sequence(taken[pick(at)]).run(at, work))

    def loop(self, depth: int) -> Statement:
        body, (text, pick) = self.block(depth - 1, True), self.choice(5)

        def run(at: int, work: Counter[str]) -> None:
            for turn in range(pick(at)):
                try:
                    body.run(at + turn, work)
                except Jump as jump:
                    if jump.args[0] == "break":
                        return
        return Statement(f"for (uint k{depth} = at, end = at + {text}; k{depth} < end; k{depth}++)"
                         f" {{\nuint at = k{depth};\n{body.text}\n}}", run)

    def jump(self) -> Statement:
        word, (text, pick) = self.random.choice(["break", "continue"]), self.choice(3)

        def run(at: int, work: Counter[str]) -> None:
            if pick(at) == 0:
                raise Jump(word)
        return Statement(f"if ({text} == 0) {word};", run)

    def block(self, depth: int, looping: bool) -> Statement:
        makers: list[Callable[[], Statement]] = [self.leaf] * 3 + [self.jump] * looping
        if depth:
            makers += [lambda: self.branch(depth, looping), lambda: self.switch(depth),
                       lambda: self.loop(depth), lambda: self.loop(depth)]
        return sequence([self.random.choice(makers)() for _ in range(self.random.randint(2, 3))])


def generate(seed: int) -> tuple[str, dict[str, int]]:
    """A kernel for ITEMS work-items in groups of GROUP, and the `work` that it must show."""
    generator = Generator(seed)
    exchange = costing("barrier(CLK_LOCAL_MEM_FENCE);\n"
                       f"own[1] += mine[(me + 1) % {GROUP}];\n"
                       "barrier(CLK_LOCAL_MEM_FENCE);", local_load_bytes=2, barriers=2)
    start, end = [], []
    for number, (scalar, lanes) in enumerate(generator.types):
        names = [f"x{number}.s{lane}" for lane in range(int(lanes))] if lanes else [f"x{number}"]
        values = ", ".join(f"({scalar})((at + {number + lane}) * 0x9e3779b97f4a7c15UL >> {lane})"
                           for lane in range(len(names)))
        start.append(f"{scalar}{lanes} x{number} = ({scalar}{lanes})({values});")
        end += [f"hash = hash * 31 + {name};" for name in names]
    body = sequence([
        costing("\n".join(start) + "\nmine[me] = at;", local_store_bytes=2),
        generator.block(2, False), exchange, generator.block(2, False),
        costing("\n".join(end) + "\nout[at] = hash + own[at & 3];\nsums[at] = f;",
                global_store_bytes=12),
    ])
    work = Counter({"fp32": 0, "global_load_bytes": 0})
    for item in range(ITEMS):
        body.run(item, work)
    return (f"""kernel void k(volatile global float *in, global ulong *out, global float *sums)
{{
volatile local ushort mine[{GROUP}];
uint at = get_global_id(0), me = get_local_id(0), own[4] = {{ 1, 2, 3, 4 }};
ulong hash = 0;
float f = at;
{body.text}
}}
""", dict(work))
