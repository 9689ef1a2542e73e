// Tests of messages that do not depend on their wording.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <regex>

namespace ruins::props {

/// As they are written, such as "-1" or "1.5".
inline const std::regex kNumber(R"(-?\d+(\.\d+)?)");

inline bool names_number(const std::string& message, const std::string& number) {
    const std::sregex_token_iterator first(message.begin(), message.end(), kNumber);
    return std::find(first, {}, number) != std::sregex_token_iterator();
}

/// Apart from their numbers, messages must read alike just if they have the same cause.
class Wordings {
  public:
    void expect(const std::string& cause, const std::string& message) {
        const std::string wording = std::regex_replace(message, kNumber, "");
        EXPECT_EQ(by_cause_.emplace(cause, wording).first->second, wording) << cause;
        EXPECT_EQ(causes_.emplace(wording, cause).first->second, cause) << message;
    }

  private:
    std::map<std::string, std::string> by_cause_;
    std::map<std::string, std::string> causes_;
};

struct Refusal {
    std::string text;
    int line;
    std::string cause;  ///< Any label.
    std::vector<std::string> numbers{};
};

/// `error_for(text)` gives "LINE: message".
void expect_refusals(const std::vector<Refusal>& refusals, auto error_for) {
    Wordings wordings;
    for (const auto& [text, line, cause, numbers] : refusals) {
        SCOPED_TRACE(text.substr(0, 200));
        const std::string error = error_for(text);
        const std::string place = std::to_string(line) + ": ";
        ASSERT_TRUE(error.starts_with(place)) << place << "but " << error;
        const std::string message = error.substr(place.size());
        wordings.expect(cause, message);
        for (const std::string& number : numbers)
            EXPECT_TRUE(names_number(message, number)) << number << " in " << message;
    }
}

}  // namespace ruins::props
