#pragma once

#include "engine/core/error.hpp"

namespace lorikeet::gpu {

/// The device failed; the same work may still succeed on the CPU.
class DeviceError : public Error {
public:
    using Error::Error;
};

class OutOfMemory : public DeviceError {
public:
    OutOfMemory() : DeviceError("the GPU ran out of memory") {}
};

class DeviceLost : public DeviceError {
public:
    DeviceLost() : DeviceError("the GPU stopped responding") {}
};

/// The message gives the first fault as "file:line: cause".
class CompileError : public Error {
public:
    using Error::Error;
};

} // namespace lorikeet::gpu
