// M. F. Porter, "An algorithm for suffix stripping", Program 14(3), 1980, with the stems of Snowball's
// `porter`. Words of one or two bytes are left alone.
#pragma once

#include <string>

namespace gofast::text {

// Cuts a lower-case word to its stem, which is never empty. Bytes outside ASCII count as consonants.
void porter_stem(std::string& word);

}  // namespace gofast::text
