#pragma once

/// The PTO C++ intrinsics, as a front end to tilecert's interpreter; see docs/intrinsics.md.

#include "pto/checking.hpp"
#include "pto/events.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/elementwise.hpp"
#include "pto/instructions/expand.hpp"
#include "pto/instructions/irregular.hpp"
#include "pto/instructions/layout.hpp"
#include "pto/instructions/matrix.hpp"
#include "pto/instructions/memory.hpp"
#include "pto/instructions/reduce.hpp"
#include "pto/instructions/tile_scalar.hpp"
#include "pto/qualifiers.hpp"
#include "pto/tensor.hpp"
#include "pto/tile.hpp"
