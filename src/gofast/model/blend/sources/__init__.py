"""What proposes codes to the blend, or gives it evidence about them."""
