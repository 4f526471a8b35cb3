"""The study of Ruch (2006): a matcher, a vector space, their fusion, synonyms and noun phrases."""
