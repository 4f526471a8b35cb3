// The matcher's rules. gofast.lexical.MatchSettings explains each, and holds the defaults.
#pragma once

namespace gofast::match {

struct Settings {
  int window = 0;  // The most words that a match may span, or 0 for any number.
  int insertions = 0;
  bool deletions = false;
  bool guard_deletions = false;
  bool character_edits = false;
  bool variants = false;
  bool derivations = false;
  bool abbreviations = false;
  int max_cost = 0;
};

}  // namespace gofast::match
