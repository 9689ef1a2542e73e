// finding.json. A reader passes over fields that it does not know, so adding one needs no new
// format.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "fuzz/finding/finding.hpp"

namespace ruins::harness {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, subject, kind, where)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Conditions, test, subject, function, files, plant,
                                                oracle, law, instruction_set, sanitized, flags,
                                                interpreter, program, arguments, directory, build)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Side, output, step, board, taken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Evidence, expected, got, game, turn, wave, fault,
                                                errors, line, file, legal, ran_off_wall, hit_limit,
                                                needs_history, mistakes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Origin, seed, commit, game, stored, numbers)

namespace {

/// Format 1 was a campaign's alone.
constexpr int kFormat = 2;

std::string from_hex(const std::string& hex) {
    std::string bytes;
    for (std::size_t at = 0; at < hex.size(); at += 2)
        bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    return bytes;
}

}  // namespace

std::string to_json_text(const Finding& finding) {
    Json json{{"format", kFormat},
              {"signature", finding.signature},
              {"conditions", finding.conditions},
              {"evidence", finding.evidence},
              {"origin", finding.origin},
              {"failed", finding.failed},
              {"tried", finding.tried},
              {"cut_short", finding.cut_short}};
    json["conditions"]["time"] = finding.conditions.limits.time.count();
    json["conditions"]["memory"] = finding.conditions.limits.memory;
    // A JSON string cannot hold bytes that are no text.
    const std::vector<std::uint8_t> bytes(finding.input.begin(), finding.input.end());
    if (std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte < 0x80; }))
        json["input"] = finding.input;
    else
        json["input_hex"] = fmt::format("{:02x}", fmt::join(bytes, ""));
    return json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

Finding finding_from(std::string_view text) try {
    const Json json = Json::parse(text);
    const int format = json.at("format");
    if (format < kFormat)
        throw std::runtime_error(
            "it is of an older campaign. Resume that once, to bring it up to date");
    if (format > kFormat) throw std::runtime_error("it was written by a newer release");
    Finding finding{json.at("signature"),
                    json.at("conditions"),
                    json.contains("input_hex") ? from_hex(json.at("input_hex"))
                                               : json.at("input").get<std::string>(),
                    json.value("evidence", Evidence()),
                    json.value("origin", Origin()),
                    json.value("failed", 0),
                    json.value("tried", 0),
                    json.value("cut_short", false)};
    Limits& limits = finding.conditions.limits;
    limits.time = Seconds(json.at("conditions").value("time", limits.time.count()));
    limits.memory = json.at("conditions").value("memory", limits.memory);
    if (limits.time <= Seconds(0) || limits.memory == 0)
        throw std::runtime_error("its limits are not above zero");
    return finding;
} catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("it is no finding.json, or is damaged: {}", error.what()));
} catch (const std::invalid_argument&) {
    throw std::runtime_error("its input_hex holds more than hexadecimal digits");
}

}  // namespace ruins::harness
