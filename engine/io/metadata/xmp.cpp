// On libxml2 rather than Exempi, whose table of prefixes is shared by the whole process: what it writes for one file
// depends on the files that it read before.

#include "engine/io/metadata/xmp.hpp"

#include "engine/core/system/memory.hpp"
#include "engine/io/bytes.hpp"

#include <fmt/format.h>
#include <glib.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

namespace lorikeet::io::xmp {
namespace {

using Document = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;
using Unwanted = std::function<bool(const Name&)>;
using Names = std::set<std::pair<std::string, std::string>>;

constexpr std::string_view rdf_space = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

std::string_view text_of(const xmlChar* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

template <class Node>
Name name_of(const Node* node) {
    return {node->ns != nullptr ? text_of(node->ns->href) : "", text_of(node->name)};
}

Document parse(std::string_view text) {
    static std::once_flag started;
    std::call_once(started, xmlInitParser);
    return {xmlReadMemory(text.data(), int(text.size()), nullptr, nullptr,
                          XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
            xmlFreeDoc};
}

std::vector<xmlNode*> elements_in(xmlNode* parent) {
    std::vector<xmlNode*> elements;
    for (xmlNode* node = xmlFirstElementChild(parent); node != nullptr; node = xmlNextElementSibling(node)) {
        elements.push_back(node);
    }
    return elements;
}

std::vector<xmlAttr*> attributes_of(const xmlNode* element) {
    std::vector<xmlAttr*> attributes;
    for (xmlAttr* attribute = element->properties; attribute != nullptr; attribute = attribute->next) {
        attributes.push_back(attribute);
    }
    return attributes;
}

/// The element that holds the descriptions; null if this is no XMP.
xmlNode* rdf_of(const Document& document) {
    xmlNode* const root = xmlDocGetRootElement(document.get());
    std::vector<xmlNode*> candidates = elements_in(root);
    candidates.push_back(root);
    const auto found = std::ranges::find_if(candidates, [](const xmlNode* node) {
        return node != nullptr && name_of(node).space == rdf_space && name_of(node).local == "RDF";
    });
    return found != candidates.end() ? *found : nullptr;
}

std::string dump(xmlNode* node) {
    const std::unique_ptr<xmlBuffer, decltype(&xmlBufferFree)> buffer(xmlBufferCreate(), xmlBufferFree);
    xmlBufferSetAllocationScheme(buffer.get(), XML_BUFFER_ALLOC_DOUBLEIT);
    xmlNodeDump(buffer.get(), node->doc, node, 0, 0);
    return std::string(text_of(xmlBufferContent(buffer.get())));
}

/// A namespace that is only declared would still announce what has been removed.
void drop_unused_namespaces(xmlNode* element, std::set<const xmlNs*>& used) {
    used.insert(element->ns);
    for (const xmlAttr* const attribute : attributes_of(element)) {
        used.insert(attribute->ns);
    }
    for (xmlNode* const child : elements_in(element)) {
        drop_unused_namespaces(child, used);
    }
    for (xmlNs** link = &element->nsDef; *link != nullptr;) {
        if (used.contains(*link)) {
            link = &(*link)->next;
        } else {
            xmlFreeNs(std::exchange(*link, (*link)->next));
        }
    }
}

std::string bare_text(const Document& document) {
    xmlNode* const root = xmlDocGetRootElement(document.get());
    std::set<const xmlNs*> used;
    drop_unused_namespaces(root, used);
    if (document->encoding == nullptr) {
        // Otherwise letters beyond ASCII in attributes are written as numbers.
        document->encoding = xmlCharStrdup("UTF-8");
    }
    return dump(root);
}

std::string packet_text(const Document& document) {
    return "<?xpacket begin=\"\xEF\xBB\xBF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n" + bare_text(document) +
           "\n<?xpacket end=\"w\"?>";
}

/// Returns whether there were any.
bool remove_from(xmlNode* element, const Unwanted& unwanted, bool at_any_depth) {
    bool changed = false;
    for (xmlAttr* const attribute : attributes_of(element)) {
        if (unwanted(name_of(attribute))) {
            xmlRemoveProp(attribute);
            changed = true;
        }
    }
    for (xmlNode* const child : elements_in(element)) {
        if (unwanted(name_of(child))) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
            changed = true;
        } else if (at_any_depth) {
            changed = remove_from(child, unwanted, true) || changed;
        }
    }
    return changed;
}

/// Removes the properties that are among `names`, or those that are not.
void remove_properties(const Document& document, const Names& names, bool listed) {
    const auto unwanted = [&](const Name& name) {
        return name.space != rdf_space && names.contains({std::string(name.space), std::string(name.local)}) == listed;
    };
    for (xmlNode* const description : elements_in(rdf_of(document))) {
        remove_from(description, unwanted, false);
        if (xmlFirstElementChild(description) == nullptr &&
            std::ranges::all_of(attributes_of(description), [](xmlAttr* a) { return name_of(a).space == rdf_space; })) {
            xmlUnlinkNode(description);
            xmlFreeNode(description);
        }
    }
}

/// Elements and attributes.
std::vector<xmlNode*> properties_in(const Document& document) {
    std::vector<xmlNode*> nodes;
    for (xmlNode* const description : elements_in(rdf_of(document))) {
        std::ranges::copy(elements_in(description), std::back_inserter(nodes));
        // libxml2's own way to treat the two alike.
        std::ranges::transform(attributes_of(description), std::back_inserter(nodes),
                               [](xmlAttr* attribute) { return reinterpret_cast<xmlNode*>(attribute); });
    }
    std::erase_if(nodes, [](const xmlNode* node) { return name_of(node).space == rdf_space; });
    return nodes;
}

/// With the bytes that each takes.
std::map<Names::value_type, std::size_t> properties_of(const Document& document) {
    std::map<Names::value_type, std::size_t> found;
    for (xmlNode* const node : properties_in(document)) {
        found[{std::string(name_of(node).space), std::string(name_of(node).local)}] += dump(node).size();
    }
    return found;
}

/// libxml2 compares each attribute of an element with every other.
bool has_crowded_element(std::string_view text) {
    constexpr int most_attributes = 2000;
    int attributes = 0;
    char previous = 0;
    for (const char letter : text) {
        attributes = letter == '<' ? 0 : attributes + int(previous == '=' && (letter == '"' || letter == '\''));
        previous = static_cast<unsigned char>(letter) > ' ' ? letter : previous;
        if (attributes > most_attributes) {
            return true;
        }
    }
    return false;
}

std::string escaped(const std::string& text) {
    std::string plain = text;
    // XML cannot hold these, even as numbers.
    std::erase_if(plain, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
    const std::unique_ptr<char, decltype(&g_free)> result(g_markup_escape_text(plain.c_str(), -1), g_free);
    return result.get();
}

std::string element_of(const Property& property) {
    using enum Property::Form;
    if (property.form == text) {
        return fmt::format("<{0}>{1}</{0}>", property.name, escaped(property.values.front()));
    }
    std::string items;
    for (const std::string& value :
         std::span(property.values).first(property.form == translations ? 1 : property.values.size())) {
        items += fmt::format("<rdf:li{}>{}</rdf:li>", property.form == translations ? R"( xml:lang="x-default")" : "",
                             escaped(value));
    }
    constexpr std::array containers{"", "Alt", "Bag", "Seq"};
    return fmt::format("<{0}><rdf:{1}>{2}</rdf:{1}></{0}>", property.name, containers.at(std::size_t(property.form)),
                       items);
}

} // namespace

std::string read(std::string_view stored, Warnings& warnings) {
    constexpr std::size_t largest = 64 * mebibyte;
    // Writers pad a packet with NULs, which XML does not allow; but in UTF-16 the last letter has one.
    const std::string_view text =
        stored.starts_with("\xFF\xFE") ? stored : stored.substr(0, stored.find_last_not_of('\0') + 1);
    if (text.empty()) {
        return {};
    }
    const Document document = text.size() > largest || has_crowded_element(text) ? parse({}) : parse(text);
    if (!document || document->intSubset != nullptr || rdf_of(document) == nullptr) {
        warnings.emplace_back("its XMP metadata is damaged or too large, and was left out");
        return {};
    }
    if ((unsigned(document->properties) & XML_DOC_WELLFORMED) == 0) {
        warnings.emplace_back("its XMP metadata is damaged; what could be read of it was kept");
    } else if ((text.starts_with("<?xpacket") || text.starts_with("<x:xmpmeta")) &&
               g_utf8_validate(text.data(), gssize(text.size()), nullptr) != 0) {
        return std::string(text);
    }
    const std::string mended = packet_text(document);
    return rdf_of(parse(mended)) != nullptr ? mended : "";
}

Values values_in(const std::string& packet, std::string_view space) {
    Values values;
    if (packet.find(space) == std::string::npos) {
        return values;
    }
    const Document document = parse(packet);
    for (xmlNode* const property : properties_in(document)) {
        if (name_of(property).space != space) {
            continue;
        }
        std::vector<std::string>& texts = values[std::string(name_of(property).local)];
        xmlNode* const container = property->type == XML_ELEMENT_NODE ? xmlFirstElementChild(property) : nullptr;
        const bool is_list =
            container != nullptr && name_of(container).space == rdf_space && name_of(container).local != "Description";
        for (const xmlNode* const item :
             container == nullptr ? std::vector{property} : elements_in(is_list ? container : nullptr)) {
            const std::unique_ptr<xmlChar, void (*)(void*)> text(xmlNodeGetContent(item), xmlFree);
            texts.emplace_back(text_of(text.get()));
        }
    }
    return values;
}

std::string without(const std::string& packet, const Unwanted& unwanted) {
    if (packet.empty()) {
        return {};
    }
    const Document document = parse(packet);
    if (xmlNode* const rdf = rdf_of(document); rdf != nullptr && !remove_from(rdf, unwanted, true)) {
        return packet;
    }
    return properties_of(document).empty() ? "" : packet_text(document);
}

std::string merged(const std::string& older, const std::string& newer) {
    if (older.empty() || newer.empty()) {
        return older + newer;
    }
    const Document document = parse(older);
    const Document addition = parse(newer);
    Names replaced;
    for (const auto& [name, size] : properties_of(addition)) {
        replaced.insert(name);
    }
    remove_properties(document, replaced, true);
    xmlNode* const rdf = rdf_of(document);
    if (rdf == nullptr) {
        return newer;
    }
    for (xmlNode* const description : elements_in(rdf_of(addition))) {
        xmlAddChild(rdf, xmlDocCopyNode(description, document.get(), 1));
    }
    // Readers refuse a packet whose descriptions are about different things.
    for (xmlNode* const description : elements_in(rdf)) {
        xmlSetNsProp(description, description->ns, unsigned_data("about"), unsigned_data(""));
    }
    return packet_text(document);
}

std::string packet_of(const std::vector<Property>& properties) {
    if (properties.empty()) {
        return {};
    }
    std::string elements;
    for (const Property& property : properties) {
        elements += element_of(property);
    }
    const Document document = parse(
        fmt::format(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{}"><rdf:Description rdf:about="" )"
                    R"(xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:exif="http://ns.adobe.com/exif/1.0/" )"
                    R"(xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" )"
                    R"(xmlns:xmpNote="http://ns.adobe.com/xmp/note/">{}</rdf:Description></rdf:RDF></x:xmpmeta>)",
                    rdf_space, elements));
    return packet_text(document);
}

Parts split(const std::string& packet, std::size_t limit) {
    if (packet.size() <= limit) {
        return {packet};
    }
    const Document standard = parse(packet);
    // Its padding may be all that is too much.
    const std::string compact = rdf_of(standard) != nullptr ? packet_text(standard) : "";
    if (compact.size() <= limit) {
        return {compact};
    }
    std::multimap<std::size_t, Names::value_type> by_size;
    for (const auto& [name, size] : properties_of(standard)) {
        by_size.emplace(size, name);
    }
    // Half is left for declarations and white space.
    Names staying;
    for (std::size_t total = 0; const auto& [size, name] : by_size) {
        total += size;
        if (total <= limit / 2) {
            staying.insert(name);
        }
    }
    const Document extended = parse(packet);
    remove_properties(standard, staying, false);
    std::string rest = packet_text(standard);
    if (constexpr std::size_t room_for_note = 1024; rest.size() + room_for_note > limit) {
        rest.clear();
        staying.clear();
    }
    remove_properties(extended, staying, true);
    Parts parts{.extended = bare_text(extended)};
    const std::unique_ptr<char, decltype(&g_free)> sum(
        g_compute_checksum_for_string(G_CHECKSUM_MD5, parts.extended.data(), gssize(parts.extended.size())), g_free);
    std::ranges::transform(std::string_view(sum.get()), std::back_inserter(parts.digest), g_ascii_toupper);
    parts.standard = merged(rest, packet_of({{"xmpNote:HasExtendedXMP", Property::Form::text, {parts.digest}}}));
    return parts;
}

} // namespace lorikeet::io::xmp
