#!/usr/bin/env bash
# Make a published model again, from the repository's root: models/train.sh en
# The folder `corpora` must hold the corpora that docs/models.md lists.
set -euo pipefail

mkdir -p build
python tools/brackets_to_conllu.py build/modern.conllu models/data/de_modern_*.txt

gum=corpora/en_gum_open/train.conllu,lang=en,scheme=gum
onto=corpora/en_ontogum/train.conllu,lang=en,scheme=ontonotes
litbank=corpora/en_litbank/train.conllu,scheme=litbank
drama=corpora/de_gerdracor/train.conllu,scheme=gerdracor
pcc=corpora/de_pcc/train.conllu,scheme=pcc
modern=build/modern.conllu,scheme=ontonotes
english=(--lang en --dev corpora/en_gum/dev.conllu,scheme=gum
  --dev corpora/en_litbank/dev.conllu,scheme=litbank
  --dev corpora/en_ontogum/dev.conllu,scheme=ontonotes)
german=(--lang de --dev corpora/de_pcc/dev.conllu,scheme=pcc
  --dev corpora/de_gerdracor/dev.conllu,scheme=gerdracor)
# A model that never saw PCC can also be scored on its far larger training part.
unseen=(--dev "$pcc")

case "${1:-}" in
  en)
    congruo train "$gum" "$onto,share=0.4" "$litbank" "${english[@]}" \
      --epochs 12 --about models/about/en.md -o src/congruo/models/en ;;
  de)
    congruo train "$gum,share=0.6" "$onto,share=0.8" "$drama,share=0.25" "$modern,share=1.5" \
      "${german[@]}" "${unseen[@]}" --epochs 8 --about models/about/de.md -o src/congruo/models/de ;;
  de-news)
    congruo train "$gum,share=0.7" "$onto,share=0.7" "$drama,share=0.15" "$modern,share=1.5" "$pcc" \
      "${german[@]}" --epochs 8 --about models/about/de-news.md -o models/de-news ;;
  *)
    echo "usage: models/train.sh en|de|de-news" >&2
    exit 2 ;;
esac
