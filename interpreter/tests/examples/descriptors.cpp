#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<ProgramExample> descriptorExamples() {
  return {
      {"alloc_tile", R"(
        %whole = pto.alloc_tile addr = 64 : !tile
        pto.tload %whole, %source
        %same = pto.alloc_tile addr = 64 valid_row = 2 valid_col = 3
            : !pto.tile_buf<vec, 4x8xf32, valid=?x?>
        pto.tstore %same, %result)",
       "0 1 2; 10 11 12"},
      {"tassign", R"(
        %tall = pto.make_tensor_view %in, shape = [3, 3], strides = [10, 1]
            : !pto.tensor_view<3x3xf32>
        %first = pto.alloc_tile addr = 0 : !pto.tile_buf<vec, 4x8xf32, valid=3x3>
        pto.tload %first, %tall
        %moved = pto.alloc_tile : !tile
        pto.tassign %moved, 32
        pto.tstore %moved, %result)",
       "10 11 12; 20 21 22"},
      {"set_validshape", R"(
        %large = pto.make_tensor_view %in, shape = [3, 5], strides = [20, 1]
            : !pto.tensor_view<3x5xf32>
        %t = pto.alloc_tile valid_row = 3 valid_col = 5 : !pto.tile_buf<vec, 4x8xf32, valid=?x?>
        pto.tload %t, %large
        pto.set_validshape %t, 2, 3 : !pto.tile_buf<vec, 4x8xf32, valid=?x?>
        pto.tstore %t, %result)",
       "0 1 2; 20 21 22"},
      {"treshape", R"(
        %long = pto.make_tensor_view %in, shape = [2, 12], strides = [50, 1]
            : !pto.tensor_view<2x12xf32>
        %wide = pto.alloc_tile : !pto.tile_buf<vec, 2x16xf32, valid=2x12>
        pto.tload %wide, %long
        %t = pto.treshape %wide : !pto.tile_buf<vec, 2x16xf32, valid=2x12> -> !tile
        pto.tstore %t, %result)",
       "0 1 2; 8 9 10"},
      {"make_tensor_view", R"(
        %planes = pto.make_tensor_view %in, shape = [2, 1, 3], strides = [47, 5, 1]
            : !pto.tensor_view<2x1x3xf32>
        %t = pto.alloc_tile : !tile
        pto.tload %t, %planes
        pto.tstore %t, %result)",
       "0 1 2; 47 48 49"},
      {"partition_view", R"(
        %all = pto.make_tensor_view %in, shape = [10, 10], strides = [10, 1]
            : !pto.tensor_view<10x10xf32>
        %window = pto.partition_view %all, offsets = [4, 7], sizes = [2, 3]
            : !pto.tensor_view<10x10xf32> -> !pto.partition_tensor_view<2x3xf32>
        %t = pto.alloc_tile : !tile
        pto.tload %t, %window
        pto.tstore %t, %result)",
       "47 48 49; 57 58 59"},
  };
}

}  // namespace tilecert::interpreter::tests
