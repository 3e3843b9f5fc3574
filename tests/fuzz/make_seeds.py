"""Gathers each fuzzer's seeds, from seeds/ and the other tests' data, into OUT/NAME.

usage: make_seeds.py BUILD OUT
"""

import base64
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent


def chunk(kind: bytes, content: bytes, padding: bytes) -> bytes:
    content += padding * (-len(content) % 4)
    return struct.pack("<I", len(content)) + kind + content


def as_glb(path: Path) -> bytes:
    """Moves the first buffer out of base64, where mutations could hardly reach its numbers."""
    model = json.loads(path.read_bytes())
    data = base64.b64decode(model["buffers"][0].pop("uri").partition(",")[2])
    text = json.dumps(model, separators=(",", ":")).encode()
    chunks = chunk(b"JSON", text, b" ") + chunk(b"BIN\0", data, b"\0")
    return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


def main(build: Path, out: Path) -> None:
    data = TESTS / "cli/data"
    shutil.copytree(TESTS / "fuzz/seeds", out, dirs_exist_ok=True)
    (out / "pack").mkdir(exist_ok=True)
    shutil.copy(TESTS / "runtime/data/version-1.sinew", out / "pack")
    shutil.copy(build / "models/cell.json", out / "profile")
    shutil.copy(data / "slide-graph.json", out / "graph")

    def pack(model: Path, *options: str | Path) -> None:
        target = out / "pack" / f"{model.stem}{'-compressed' * ('--tolerance' in options)}.sinew"
        subprocess.run([build / "sinew", "pack", model, *options, "-o", target], check=True, capture_output=True)

    own = sorted(TESTS.glob("fuzz/seeds/gltf/*.gltf"))
    for model in own + sorted(data.rglob("*.gltf")):
        if b";base64," in model.read_bytes():
            (out / "gltf" / f"{model.stem}.glb").write_bytes(as_glb(model))
    for model in own + [data / "pointers.gltf", data / "two-joints.gltf"]:
        pack(model)
        pack(model, "--tolerance", "0.01", "--no-meshes")
    for name in ["arm", "figure"]:  # These have enough keys for residuals.
        pack(build / f"models/{name}.glb", "--tolerance", "0.01", "--no-meshes", "--animation", "0")
    pack(data / "slide.gltf", "--tolerance", "0.001", "--graph", data / "slide-graph.json")
    pack(data / "slide.gltf", "--graph", data / "slide-graph.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
