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
  --dev corpora/en_ontogum/dev.conllu,scheme=ontonotes
  --gap corpora/en_gap/gap-validation.tsv --winobias corpora/en_winobias/dev.conllu)
german=(--lang de --dev corpora/de_pcc/dev.conllu,scheme=pcc
  --dev corpora/de_gerdracor/dev.conllu,scheme=gerdracor)
# A model that never saw PCC can also be scored on its far larger training part.
unseen=(--dev "$pcc")
multilingual=(--encoder FacebookAI/xlm-roberta-base --checkpoints build/checkpoints)

case "${1:-}" in
  en)
    congruo train "$gum" "$onto,share=0.4" "$litbank" "${english[@]}" \
      --epochs 12 --about models/about/en.md -o src/congruo/models/en ;;
  de)
    congruo train "$gum,share=0.6" "$onto,share=0.8" "$drama,share=0.25" "$modern,share=1.5" \
      "${german[@]}" "${unseen[@]}" --epochs 8 --about models/about/de.md -o src/congruo/models/de ;;
  de-news)
    congruo train "$gum,share=0.7" "$onto,share=0.7" "$drama,share=0.15" "$modern,share=1.5" "$pcc" \
      "${german[@]}" --epochs 8 --networks 2 --about models/about/de-news.md -o models/de-news ;;
  en-accurate)
    congruo train "$gum" "$onto,share=0.3" "$litbank" "${english[@]}" --epochs 10 --networks 2 \
      --encoder FacebookAI/roberta-base --checkpoints build/checkpoints \
      --about models/about/en.md -o src/congruo/models/en-accurate ;;
  de-accurate)
    congruo train "$gum,share=0.6" "$onto,share=0.7" "$drama,share=0.6,words=100000" \
      "$modern,share=1.5" "${german[@]}" "${unseen[@]}" "${multilingual[@]}" --epochs 8 \
      --about models/about/de.md -o src/congruo/models/de-accurate ;;
  de-news-accurate)
    congruo train "$gum,share=0.7" "$onto,share=0.6" "$drama,share=0.5,words=100000" \
      "$modern,share=1.5" "$pcc,share=1.2" "${german[@]}" "${multilingual[@]}" --epochs 8 \
      --about models/about/de-news.md -o models/de-news-accurate ;;
  *)
    echo "usage: models/train.sh en|de|de-news[-accurate]" >&2
    exit 2 ;;
esac
