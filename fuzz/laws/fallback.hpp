#pragma once

#include "fuzz/subject/subject.hpp"

namespace ruins::harness {

/// `subject` as the laws need it: restarted for each call, taking any game, and saying how each
/// ended. Our fastest engine is the fallback for what it cannot do. A Fault is thrown.
std::shared_ptr<Subject> with_fallback(Subject& subject, const Limits& limits);

}  // namespace ruins::harness
