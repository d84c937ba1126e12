#pragma once

// The device compiler's qualifiers, which mean nothing on a host.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__
#define __aicore__
#define __tf__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __in__
#define __out__
// NOLINTEND(bugprone-reserved-identifier)
#define AICORE
#define PTO_INLINE inline
#define PTO_INTERNAL inline
#define PTO_INST inline
