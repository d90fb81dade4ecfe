#include "engine/core/version.hpp"

namespace lorikeet {

std::string_view version() {
    return LORIKEET_VERSION;
}

} // namespace lorikeet
