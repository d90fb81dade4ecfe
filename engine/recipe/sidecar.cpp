#include "engine/recipe/sidecar.hpp"

#include "engine/core/text/text.hpp"
#include "engine/io/glance.hpp"
#include "engine/recipe/basic.hpp"
#include "engine/recipe/preset.hpp"
#include "engine/recipe/stored_step.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
namespace fs = std::filesystem;
using filters::Json;
namespace {

constexpr std::string_view extension = ".lorikeet";
/// What changes along with the steps.
constexpr std::array keys_of_steps{"version", "steps", "masks", "files"};

fs::path beside(const fs::path& photo) {
    return fs::path(photo) += extension;
}

bool is_there(const fs::path& file) {
    std::error_code unknown;
    return fs::exists(file, unknown);
}

std::string stamp_of(const Json& json) {
    return (json["steps"].empty() ? "" : json["steps"].dump()) + (json.contains("masks") ? json["masks"].dump() : "");
}

/// A sidecar as it is on the disk.
struct Stored {
    enum class State : std::uint8_t { absent, sound, damaged, unreadable, newer };

    State state = State::absent;
    std::string text;
    Json json{{"version", 1}, {"steps", Json::array()}};
    io::Marks marks;
    std::string problem;

    explicit Stored(const fs::path& file) {
        if (!is_there(file)) {
            return;
        }
        try {
            std::error_code unknown;
            state = fs::file_size(file, unknown) == 0 ? State::damaged : State::unreadable;
            text = read_text(file, largest_preset);
            state = State::damaged;
            if (const Json any = filters::parse_json(text);
                any.is_object() && any.value("version", Json()).is_number() && any["version"] > newest_preset_version) {
                state = State::newer;
            }
            take(filters::parse_versioned(text, "sidecar", newest_preset_version));
        } catch (const FileError& error) {
            problem = error.what();
        } catch (const Error& error) {
            problem = FileError(file, error.what()).what();
        }
    }

    void take(const Json& given) {
        io::Marks read;
        if (const Json rating = given.value("rating", Json()); !rating.is_null()) {
            if (!rating.is_number() || rating < io::Marks::rejected || rating > io::Marks::most_stars) {
                throw Error("'rating' must be a number from -1 to 5");
            }
            read.rating = round_to_int(rating.get<double>());
        }
        if (!given.value("label", Json()).is_null()) {
            read.label = filters::member(given, "label", "").get<std::string>();
        }
        const Json steps = filters::member(given, "steps", Json::array());
        json = given;
        json["steps"] = steps;
        marks = read;
        state = State::sound;
    }

    [[nodiscard]] std::string stamp() const { return stamp_of(json); }
    /// A spare holds only what was changed. If that includes the steps, it has the stamp of those that they replace.
    [[nodiscard]] bool replaces_steps() const { return json.value("replaces", Json()).is_string(); }
};

void copy_steps(const Json& from, Json& to) {
    for (const char* const key : keys_of_steps) {
        to.erase(key);
        if (from.contains(key)) {
            to[key] = from[key];
        }
    }
}

/// With where each file of a step is now, in case the photo's folder moves without it.
void set_steps(Json& json, const Recipe& steps, const fs::path& file) {
    copy_steps(Json::parse(preset_text(steps, file)), json);
    for (const Step& step : steps_with_files(steps)) {
        const OrderedJson params = stored_params(step, fs::absolute(file).parent_path());
        json["files"][params["file"].get<std::string>()] = step.settings().text("file");
    }
}

/// Whether the photo would be the same without it.
bool says_nothing(Json json, const io::Marks& marks, const fs::path& photo) {
    for (const char* const key : {"version", "rating", "label"}) {
        json.erase(key);
    }
    if (json.size() > 1 || !json["steps"].empty()) {
        return false;
    }
    const io::Marks own = io::glance_at(photo).marks.spelt_out();
    return marks.over(own) == own;
}

/// As `photo.jpg.2.lorikeet`, which can be loaded as a preset.
fs::path keep_copy(const std::string& text, const fs::path& sidecar) {
    for (int number = 2;; ++number) {
        const fs::path copy = fs::path(sidecar).replace_extension(fmt::format(".{}{}", number, extension));
        if (!is_there(copy)) {
            write_file(copy, text, IfExists::fail);
            return copy;
        }
    }
}

/// Before `json` is written over `old`, which lies in `file`.
void keep_what_is_lost(const Stored& old, const fs::path& file, const Json& json, const std::string& replaced_stamp,
                       Warnings& notes) {
    if (old.state == Stored::State::damaged && !old.text.empty()) {
        notes.push_back(fmt::format("its damaged sidecar has been kept as {}", to_utf8(keep_copy(old.text, file))));
    } else if (!old.stamp().empty() && old.stamp() != replaced_stamp && old.stamp() != stamp_of(json)) {
        notes.push_back(fmt::format("its sidecar had other steps, from another window or that could not be read, which "
                                    "have been kept as {}",
                                    to_utf8(keep_copy(old.text, file))));
    }
}

void store(Json json, const io::Marks& marks, const fs::path& file) {
    if (marks.rating) {
        json["rating"] = *marks.rating;
    }
    if (marks.label) {
        json["label"] = *marks.label;
    }
    write_file(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", IfExists::replace);
}

/// Writes the change, and all that the spare holds, into the photo's own sidecar. Returns the stamp.
std::string write_beside(const fs::path& photo, const EditChange& change, const Stored& spare, Warnings& notes) {
    const fs::path file = beside(photo);
    const Stored old(file);
    if (!is_there(photo)) {
        throw FileError(photo, "is no longer there");
    }
    // What cannot be understood is never replaced.
    if (old.state == Stored::State::newer || old.state == Stored::State::unreadable) {
        throw Error(old.problem);
    }
    Json json = old.json;
    if (change.steps) {
        set_steps(json, *change.steps, file);
    } else if (spare.replaces_steps()) {
        copy_steps(spare.json, json);
    }
    keep_what_is_lost(old, file, json,
                      spare.replaces_steps() ? spare.json["replaces"].get<std::string>() : change.stamp, notes);
    const io::Marks marks = change.marks.over(spare.marks).over(old.marks);
    if (std::error_code stays; !says_nothing(json, marks, photo) || (!fs::remove(file, stays) && stays)) {
        store(json, marks, file);
    }
    return stamp_of(json);
}

} // namespace

bool is_sidecar(const fs::path& file) {
    return lower_case(to_utf8(file.extension())) == extension;
}

fs::path Sidecars::spare_of(const fs::path& photo) const {
    std::error_code unknown;
    const fs::path folder = fs::weakly_canonical(fs::absolute(photo).parent_path(), unknown);
    // The spare folder mirrors the photo's, so that a person can find an edit there.
    return beside(spare_folder_ / folder.relative_path() / photo.filename());
}

Edit Sidecars::read(const fs::path& photo, bool with_steps) const {
    const Stored own(beside(photo));
    const Stored spare(spare_of(photo));
    const Stored& stored = spare.replaces_steps() ? spare : own;
    const fs::path file = spare.replaces_steps() ? spare_of(photo) : beside(photo);
    Edit edit{.marks = spare.marks.over(own.marks), .problem = spare.problem.empty() ? stored.problem : spare.problem};
    try {
        if (with_steps && !stored.stamp().empty()) {
            Preset preset = parse_preset(stored.text, file);
            // A mask lasts as long as a step has it.
            for (const Mask& mask : preset.masks) {
                if (std::ranges::count(masks_of(preset.recipe), mask.name, &Mask::name) == 0) {
                    add_mask(preset.recipe, linked_mask(preset.masks, mask.name));
                }
            }
            edit.steps = std::move(preset.recipe);
        }
        edit.stamp = stored.stamp();
    } catch (const Error& error) {
        edit.problem = FileError(file, error.what()).what();
    }
    return edit;
}

Sidecars::Written Sidecars::write(const fs::path& photo, const EditChange& change) const {
    const fs::path file = spare_of(photo);
    const Stored spare(file);
    if (spare.state == Stored::State::newer || spare.state == Stored::State::unreadable) {
        throw Error(spare.problem);
    }
    Written written;
    Json json = spare.json;
    if (change.steps) {
        set_steps(json, *change.steps, file);
        json["replaces"] = spare.replaces_steps() ? spare.json["replaces"] : Json(change.stamp);
    }
    keep_what_is_lost(spare, file, json, change.stamp, written.notes);
    try {
        written.stamp = write_beside(photo, change, spare, written.notes);
        std::error_code ignored;
        fs::remove(file, ignored);
    } catch (const Error& hindrance) {
        store(json, change.marks.over(spare.marks), file);
        written.stamp = stamp_of(json);
        written.notes.push_back(fmt::format("{}. The change is kept in {} until it can go beside the photo",
                                            hindrance.what(), to_utf8(file.parent_path())));
    }
    return written;
}

} // namespace lorikeet::recipe
