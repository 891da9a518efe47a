#!/bin/sh
# Draws the README's and the manual's pictures. Needs the `texts` extra.
set -e
cd "$(dirname "$0")/../docs/images"
shadows word garlic --png word.png
shadows word "The zoom lens is superb." --texts product_reviews --png text.png
shadows why "My battery dies fast." "One charge lasts an hour." --texts product_reviews --png why.png
