#pragma once

#include "engine/render/cache.hpp"
#include "engine/render/masks/object_selector.hpp"

namespace lorikeet::render {

/// Answers one request for a rectangle of a node. Regions go backwards from there, and work goes forwards. It decides
/// which nodes come to rest on the host; all between them is one plan, and stays on the device.
class Evaluator {
public:
    struct Resources {
        /// The engine's, or null if the request is not to use it.
        Cache* cache = nullptr;
        /// For what does not outlive the request.
        Allocator& scratch;
        ObjectSelector& objects;
        /// For small surfaces that do.
        std::function<std::shared_ptr<Allocator>()> preview_memory;
        bool may_run_networks = true;
    };

    Evaluator(Executor& executor, const Request& request, Resources resources);

    /// Nothing if a network would have to run, and may not.
    std::optional<io::Picture> render(const io::Picture& source, const recipe::Recipe& recipe);
    /// All of a node, at its own depth.
    std::optional<Image> sample(const NodePtr& node);
    /// As render::Measure.
    Measurement measure(const NodePtr& statistics);

private:
    /// Whether a node gets a surface on the host.
    enum class Keeping : std::uint8_t { never, if_cached, always };
    /// What a node is made for. Networks under a sample are kept, or the picture itself would run them again.
    enum class Use : std::uint8_t { picture, sample, network_input };

    void choose_what_to_cache(const Graph& graph);
    /// Without the cache.
    Measurement take_measurement(const Node& statistics);

    [[nodiscard]] Hash key_of(const Node& node) const;
    [[nodiscard]] Keeping keeping_of(const Node& node, Use use) const;
    Plan plan_for(const NodePtr& node, const Rect& region, Use use);
    /// Returns true if it has changed its mind about some node.
    bool reconsider(const Plan& plan, const Rect& region, Use use);

    // These fail if a network would have to run, and may not.
    bool make(const NodePtr& node, const ImagePart& output, Use use, nn::KeptTiles* tiles = nullptr);
    bool make_sparse(const NodePtr& blend, const ImagePart& output, Use use);
    bool run_plan(const NodePtr& node, const ImagePart& output, Use use);
    /// As make(), but from its surface if it has one.
    bool fill(const NodePtr& node, const ImagePart& output, Use use);
    std::optional<ImagePart> supply(const NodePtr& leaf, const Rect& needed, Use use);

    ImagePart paint(const Node& painting, const Rect& needed, Use use);
    /// Of what supply() gave. Only the source can lie on the device, and it is fetched once.
    ImagePart on_host(const ImagePart& supplied);

    /// In what pieces a leaf is made: 0 for all at once.
    [[nodiscard]] int piece_side(const Node& leaf, Use use) const;
    OnProgress progress_of(const Node& made, int networks);

    Executor& executor_;
    const Request& request_;
    Resources resources_;
    /// What must be on the host, and is not for the engine's cache.
    Cache own_;
    std::map<Hash, Keeping> decided_;
    /// The next sample is mostly made from the last, which keeps a stack of measuring steps linear.
    std::pair<Hash, Image> last_sample_;
    Image source_on_host_;
    /// Held, so that no other request paints on them meanwhile.
    std::vector<std::shared_ptr<const ImagePart>> canvases_;
    Hash output_ = 0;
    /// Progress counts the networks if there are any, since all else is quick beside them.
    int network_count_ = 0;
    double networks_done_ = 0;
    /// The share of its surface that is being made, if that is done in pieces.
    double piece_share_ = 1;
};

} // namespace lorikeet::render
