#include "engine/core/threads/host.hpp"

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
