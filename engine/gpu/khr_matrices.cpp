#include "engine/gpu/khr_matrices.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <utility>

namespace lorikeet::gpu {
namespace {

using Word = std::uint32_t;

/// From SPIR-V 1.5, SPV_NV_cooperative_matrix and SPV_KHR_cooperative_matrix.
enum Opcode : std::uint16_t {
    extension = 10,
    capability = 17,
    type_float = 22,
    constant_true = 41,
    constant = 43,
    type_khr = 4456,
    load_khr = 4457,
    store_khr = 4458,
    multiply_add_khr = 4459,
    type_nv = 5358,
    load_nv = 5359,
    store_nv = 5360,
    multiply_add_nv = 5361,
};
constexpr Word capability_nv = 5357;
constexpr Word capability_khr = 6022;
constexpr Word workgroup_scope = 2;
constexpr Word spirv_subgroup_scope = 3;
enum Use : std::uint8_t { left_use, right_use, sums_use };

constexpr std::size_t header_words = 5;
/// In the header: one more than the highest id.
constexpr std::size_t id_bound = 3;

std::vector<Word> text_words(std::string_view text) {
    std::vector<Word> words(text.size() / sizeof(Word) + 1);
    std::memcpy(words.data(), text.data(), text.size());
    return words;
}

class Rewriter {
public:
    explicit Rewriter(const Spirv& module) : result_(module.begin(), module.begin() + header_words) {
        for (std::span rest = std::span(module).subspan(header_words); !rest.empty();
             rest = rest.subspan(rest[0] >> 16U)) {
            const std::span operands = rest.first(rest[0] >> 16U).subspan(1);
            rewrite(std::uint16_t(rest[0]), {operands.begin(), operands.end()});
        }
    }

    [[nodiscard]] bool was_asked() const { return has_right_matrix_; }
    Spirv take() && { return std::move(result_); }

private:
    void write(Word opcode, const std::vector<Word>& operands) {
        result_.push_back(Word(operands.size() + 1) << 16U | opcode);
        result_.insert(result_.end(), operands.begin(), operands.end());
    }

    /// The id of a constant from 0 to 3.
    [[nodiscard]] Word number(Word value) const { return first_number_ + value; }

    void add_numbers(Word integer_type) {
        first_number_ = result_[id_bound];
        for (Word value = 0; value <= spirv_subgroup_scope; ++value) {
            write(constant, {integer_type, result_[id_bound]++, value});
        }
    }

    /// The operands are its id, its component's type, its scope, its rows and its columns.
    void rewrite_type(std::vector<Word> operands) {
        if (first_number_ == 0) {
            add_numbers(types_.at(operands[3]));
        }
        const bool is_right = values_.at(operands[2]) == workgroup_scope;
        has_right_matrix_ = has_right_matrix_ || is_right;
        const Use factor = is_right ? right_use : left_use;
        operands[2] = number(spirv_subgroup_scope);
        operands.push_back(number(values_.at(operands[1]) == 32 ? sums_use : factor));
        write(type_khr, operands);
    }

    /// A stride and "by columns" become a layout and a stride.
    void rewrite_transfer(Opcode opcode, std::vector<Word> operands, std::size_t stride) {
        operands[stride + 1] = std::exchange(operands[stride], number(values_[operands[stride + 1]]));
        write(opcode, operands);
    }

    void rewrite(std::uint16_t opcode, const std::vector<Word>& operands) {
        if (opcode == type_float) {
            values_[operands[0]] = operands[1];
        } else if (opcode == constant || opcode == constant_true) {
            types_[operands[1]] = operands[0];
            values_[operands[1]] = opcode == constant ? operands[2] : 1;
        }
        if (opcode == capability && operands[0] == capability_nv) {
            write(capability, {capability_khr});
        } else if (opcode == extension && operands == text_words("SPV_NV_cooperative_matrix")) {
            write(extension, text_words("SPV_KHR_cooperative_matrix"));
        } else if (opcode == type_nv) {
            rewrite_type(operands);
        } else if (opcode == load_nv) {
            rewrite_transfer(load_khr, operands, 3);
        } else if (opcode == store_nv) {
            rewrite_transfer(store_khr, operands, 2);
        } else if (opcode == multiply_add_nv) {
            write(multiply_add_khr, operands);
        } else {
            write(opcode, operands);
        }
    }

    Spirv result_;
    /// By id: each constant's type, and its value or a float type's width.
    std::map<Word, Word> types_;
    std::map<Word, Word> values_;
    Word first_number_ = 0;
    bool has_right_matrix_ = false;
};

} // namespace

Spirv with_khr_matrices(const Spirv& module) {
    Rewriter rewriter(module);
    return rewriter.was_asked() ? std::move(rewriter).take() : module;
}

bool uses_matrices(std::span<const Word> module) {
    // Capabilities come first, in two words each.
    for (std::span rest = module.subspan(header_words); std::uint16_t(rest[0]) == capability; rest = rest.subspan(2)) {
        if (rest[1] == capability_nv || rest[1] == capability_khr) {
            return true;
        }
    }
    return false;
}

} // namespace lorikeet::gpu
