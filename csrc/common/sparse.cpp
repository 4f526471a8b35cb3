#include "common/sparse.hpp"

namespace gofast {

Sparse stack(std::vector<Sparse>&& parts, int32_t width) {
  Sparse all;
  all.width = width;
  size_t entries = 0;
  for (const Sparse& part : parts) entries += part.columns.size();
  all.columns.reserve(entries);
  all.values.reserve(entries);
  for (Sparse& part : parts) {
    const int64_t base = all.starts.back();
    for (size_t i = 1; i < part.starts.size(); i++) all.starts.push_back(base + part.starts[i]);
    all.columns.insert(all.columns.end(), part.columns.begin(), part.columns.end());
    all.values.insert(all.values.end(), part.values.begin(), part.values.end());
    part = {};
  }
  return all;
}

}  // namespace gofast
