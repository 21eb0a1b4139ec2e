"""Reads shaders.txt, and compiles each of its lines into the modules of one pipeline."""

import hashlib
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
MESH = "#extension GL_EXT_mesh_shader : require\n"

# What each stage must declare, and how its main must end.
BOILERPLATE = {
    "geom": (
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
        "EmitVertex();",
    ),
    "tesc": ("layout(vertices = 3) out;", ""),
    "tese": ("layout(triangles) in;", ""),
    "mesh": (
        MESH + "layout(triangles, max_vertices = 3, max_primitives = 1) out;",
        "SetMeshOutputsEXT(0, 0);",
    ),
    "task": (MESH, "EmitMeshTasksEXT(1, 1, 1);"),
    "rgen": ("#extension GL_EXT_ray_tracing : require\n", ""),
}

# The other stages that a pipeline must have.
COMPANIONS = {
    "frag": ["vert"],
    "geom": ["vert"],
    "tesc": ["vert", "tese"],
    "tese": ["vert", "tesc"],
    "task": ["mesh"],
}


@dataclass(frozen=True)
class Source:
    stage: str
    options: tuple[str, ...] = ()
    declarations: str = ""
    body: str = ""

    def version(self) -> str:
        return next((option for option in self.options if option.startswith("spirv")), "spirv1.5")

    def text(self) -> str:
        head, tail = BOILERPLATE.get(self.stage, ("", ""))
        directives = [
            f"#pragma {option}"
            if option.startswith("use_")
            else f"#extension GL_{option} : require"
            for option in self.options
            if option != self.version()
        ]
        prelude = (HERE / "prelude.glsl").read_text()
        main = f"void main() {{ {self.body} {tail} }}"
        return "\n".join([prelude, *directives, head, self.declarations, main, ""])

    def compile(self, glslang: str, folder: Path) -> str:
        """The module is named by its contents, so that a later run finds it."""
        text = self.text()
        digest = hashlib.sha256(f"{glslang} {self.version()} {text}".encode()).hexdigest()
        source = folder / f"{digest[:12]}.{self.stage}"
        module = f"{source}.spv"
        if not os.path.exists(module):
            source.write_text(text)
            command = [
                glslang,
                "--quiet",
                "-V",
                "--target-env",
                self.version(),
                source,
                "-o",
                module,
            ]
            subprocess.run(command, check=True)
        return module


class Verdicts(NamedTuple):
    layer_refuses: bool
    we_refuse: bool

    def __str__(self) -> str:
        layer, we = ("refuse" if refuses else "pass" for refuses in self)
        return f"the layer to {layer} it and us to {we} it"


# See the head of shaders.txt.
ALL_ON = "nothing"
MARKS = {
    "": Verdicts(layer_refuses=True, we_refuse=True),
    "?": Verdicts(layer_refuses=False, we_refuse=False),
    "!": Verdicts(layer_refuses=False, we_refuse=True),
    "~": Verdicts(layer_refuses=True, we_refuse=False),
}


@dataclass(frozen=True)
class Shader:
    place: str
    expected: dict[str, Verdicts]
    modules: list[str]


def expectations(words: list[str]) -> dict[str, Verdicts]:
    expected = {ALL_ON: MARKS["?"]}
    for word in words:
        switch = word.lstrip("".join(MARKS))
        expected[switch] = MARKS[word.removesuffix(switch)]
    return expected


def load(glslang: str, folder: Path) -> list[Shader]:
    rows = []
    for number, line in enumerate((HERE / "shaders.txt").read_text().splitlines(), 1):
        if line and not line.startswith("#"):
            switches, how, declarations, body = line.split("|", 3)
            stage, *options = how.split()
            sources = [Source(stage, tuple(options), declarations, body)]
            sources += map(Source, COMPANIONS.get(stage, []))
            rows.append((f"shaders.txt:{number}", expectations(switches.split()), sources))

    distinct = list({source for _, _, sources in rows for source in sources})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        modules = dict(
            zip(
                distinct,
                pool.map(lambda each: each.compile(glslang, folder), distinct),
                strict=True,
            )
        )
    return [
        Shader(place, expected, [modules[each] for each in sources])
        for place, expected, sources in rows
    ]
