"""Programs that repeat one instruction, for each family of tile instructions."""

from dataclasses import dataclass, replace

BITS = {"f32": 32, "f16": 16, "bf16": 16, "i8": 8, "ui8": 8, "i16": 16, "ui16": 16, "i32": 32,
        "ui32": 32, "i64": 64, "ui64": 64, "f8e4m3": 8, "f8e5m2": 8, "hif8": 8, "e8m0": 8,
        "f4e2m1": 4, "f4e1m2": 4, "i4": 4}
LAYOUTS = {"vec": "", "mat": ", blayout=col_major, slayout=row_major",
           "left": ", blayout=col_major, slayout=row_major", "right": ", slayout=col_major",
           "acc": ", blayout=col_major, slayout=row_major, fractal=1024"}


@dataclass(frozen=True)
class Tile:
    dtype: str
    rows: int
    cols: int
    location: str = "vec"

    def type(self) -> str:
        block = 256 // BITS[self.dtype]
        return (f"!pto.tile_buf<{self.location}, {self.rows}x{-(-self.cols // block) * block}x"
                f"{self.dtype}, valid={self.rows}x{self.cols}{LAYOUTS[self.location]}>")


@dataclass(frozen=True)
class Workload:
    family: str
    name: str
    # In the manual's short form. Tile `x` is `%x`, and has the view `%x_view`.
    statement: str
    # All are loaded first, but for the result `d`.
    tiles: dict[str, Tile]
    # Elements, or multiply-adds.
    work: int

    def program(self, function: str) -> str:
        """Its arguments are a pointer for each tile, and the number of repeats."""
        lines = ["%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index"]
        for index, (name, tile) in enumerate(self.tiles.items()):
            address = index * 65536 if tile.location == "vec" else 0
            lines += [f"%{name}_rows = arith.constant {tile.rows} : index",
                      f"%{name}_cols = arith.constant {tile.cols} : index",
                      f"%{name}_at = arith.constant {address} : i64",
                      f"%{name}_view = pto.make_tensor_view %{name}_data, shape = [%{name}_rows, "
                      f"%{name}_cols], strides = [%{name}_cols, %c1] {{layout = #pto.layout<nd>}} "
                      f": !pto.tensor_view<{tile.rows}x{tile.cols}x{tile.dtype}>",
                      f"%{name} = pto.alloc_tile addr = %{name}_at : {tile.type()}"]
            if tile.location in ("left", "right"):
                staged = replace(tile, location="mat")
                lines += [f"%{name}_mat = pto.alloc_tile addr = %{name}_at : {staged.type()}",
                          f"tload %{name}_mat, %{name}_view", f"tmov %{name}, %{name}_mat"]
            elif name != "d":
                lines.append(f"tload %{name}, %{name}_view")
        lines += ["scf.for %trip = %c0 to %trips step %c1 {", "  " + self.statement, "}", "return"]
        pointers = "".join(f"%{name}_data: !pto.ptr<{tile.dtype}>, "
                           for name, tile in self.tiles.items())
        return "\n  ".join([f"func.func @{function}({pointers}%trips: index) {{", *lines]) + "\n}\n"


def workloads(dtype: str, rows: int, cols: int) -> list[Workload]:
    """Some are illegal for the type."""
    full = Tile(dtype, rows, cols)

    def vector(family: str, statement: str, name: str = "", **tiles: Tile) -> Workload:
        return Workload(family, name or statement.split()[0], statement, tiles, rows * cols)

    side = max(2 * rows, 16)
    product = {"a": Tile(dtype, side, cols, "left"), "b": Tile(dtype, cols, cols, "right"),
               "d": Tile("i32" if dtype == "i8" else "f32", side, cols, "acc")}
    return [
        vector("elementwise", "tadd %d, %a, %b", a=full, b=full, d=full),
        vector("elementwise", "tmax %d, %a, %b", a=full, b=full, d=full),
        vector("elementwise", "tdiv %d, %a, %b", a=full, b=full, d=full),
        vector("elementwise", "texp %d, %a", a=full, d=full),
        vector("elementwise", "tcmp %d, %a, %b {cmpMode = #pto<cmp lt>}", a=full, b=full,
               d=Tile("ui8", rows, cols // 8)),
        vector("elementwise", "tsel %d, %m, %a, %b", a=full, b=full, d=full,
               m=Tile("ui8", rows, cols // 8)),
        vector("tile-scalar", "tmuls %d, %a, 3", a=full, d=full),
        vector("reduce", "trowsum %d, %a, %t", a=full, t=full, d=Tile(dtype, rows, 1)),
        vector("reduce", "tcolmax %d, %a", a=full, d=Tile(dtype, 1, cols)),
        vector("expand", "tcolexpandsub %d, %a, %b", a=full, b=Tile(dtype, 1, cols), d=full),
        vector("expand", "trowexpand %d, %a", a=full, d=full),
        vector("convert", "tcvt %d, %a {rmode = #pto<round_mode RINT>}", "tcvt from f32",
               a=Tile("f32", rows, cols), d=full),
        vector("convert", "tcvt %d, %a {rmode = #pto<round_mode RINT>}", "tcvt to f32",
               a=full, d=Tile("f32", rows, cols)),
        vector("memory", "tload %d, %d_view", d=full),
        vector("memory", "tstore %a, %a_view", a=full),
        vector("layout", "tmov %d, %a", a=full, d=full),
        vector("layout", "ttrans %d, %a, %t", a=full, t=full, d=Tile(dtype, cols, rows)),
        vector("irregular", "tpartadd %d, %a, %b", a=full, b=full, d=full),
        vector("irregular", "tsort32 %d, %a, %b", a=full, b=Tile("ui32", rows, cols),
               d=Tile(dtype, rows, cols * 64 // BITS[dtype])),
        Workload("matrix", "tmatmul", "tmatmul %d, %a, %b", product, side * cols * cols),
        vector("view", f"%d = pto.alloc_tile : {full.type()}", "alloc_tile"),
        vector("config", "pto.tassign %a, %a_at", "tassign", a=full),
    ]
