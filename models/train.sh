#!/usr/bin/env bash
# Make a published model again, from the repository's root: models/train.sh en
# The folder `corpora` must hold the corpora that docs/models.md lists.
# For cross-validation, `models/train.sh de-news 1` (or 2 or 3) holds out that third of PCC's
# training part. It writes the model build/de-news-1, and the third as build/pcc-1.conllu.
set -euo pipefail

name=${1:-}
fold=${2:-}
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
news=models/de-news news_accurate=models/de-news-accurate
if [ -n "$fold" ]; then
  awk -v fold="$fold" -v held="build/pcc-$fold.conllu" -v rest="build/pcc-not-$fold.conllu" \
    '/^# newdoc/ { n++ } { print > (n % 3 + 1 == fold ? held : rest) }' "${pcc%,*}"
  pcc=build/pcc-not-$fold.conllu,scheme=pcc
  news=build/de-news-$fold news_accurate=build/de-news-accurate-$fold
fi
europarl=build/europarl-for-$name${fold:+-$fold}.conllu
# An accurate model labels more text for a fast one to learn from.
label() {  # LANGUAGE CORPUS TEACHER OUTPUT OPTION...
  python tools/cut_passages.py "$1" "corpora/$2" "build/$2.conllu"
  congruo resolve "build/$2.conllu" --model "$3" -o "$4" "${@:5}"
}
multilingual=(--encoder FacebookAI/xlm-roberta-base --checkpoints build/checkpoints)

case "$name" in
  en)
    label en masc_tagged en-accurate build/masc-gum.conllu --scheme gum --singletons
    label en masc_tagged en-accurate build/masc-ontonotes.conllu --scheme ontonotes
    congruo train "$gum" "$onto,share=0.4" "$litbank" build/masc-gum.conllu,scheme=gum,share=0.5 \
      build/masc-ontonotes.conllu,scheme=ontonotes,share=0.4 "${english[@]}" \
      --epochs 10 --about models/about/en.md -o src/congruo/models/en ;;
  de)
    label de europarl_raw de-accurate "$europarl" --scheme ontonotes
    congruo train "$gum,share=0.5" "$onto,share=0.6" "$drama,share=0.25" "$modern,share=1.5" \
      "$europarl,scheme=ontonotes,share=0.8" "${german[@]}" "${unseen[@]}" \
      --epochs 8 --about models/about/de.md -o src/congruo/models/de ;;
  de-news)
    label de europarl_raw "$news_accurate" "$europarl" --scheme pcc
    congruo train "$gum,share=0.4" "$onto,share=0.4" "$drama,share=0.15" "$modern,share=1.5" \
      "$pcc" "$europarl,scheme=pcc,share=0.8" "${german[@]}" \
      --epochs 8 --about models/about/de-news.md -o "$news" ;;
  en-accurate)
    congruo train "$gum" "$onto,share=0.3" "$litbank" "${english[@]}" --epochs 10 --networks 2 \
      --encoder FacebookAI/roberta-base --checkpoints build/checkpoints \
      --about models/about/en-accurate.md -o src/congruo/models/en-accurate ;;
  de-accurate)
    congruo train "$gum,share=0.6" "$onto,share=0.7" "$drama,share=0.6,words=100000" \
      "$modern,share=1.5" "${german[@]}" "${unseen[@]}" "${multilingual[@]}" --epochs 8 \
      --about models/about/de-accurate.md -o src/congruo/models/de-accurate ;;
  de-news-accurate)
    congruo train "$gum,share=0.7" "$onto,share=0.6" "$drama,share=0.5,words=100000" \
      "$modern,share=1.5" "$pcc,share=1.2" "${german[@]}" "${multilingual[@]}" --epochs 8 \
      --about models/about/de-news-accurate.md -o "$news_accurate" ;;
  *)
    echo "usage: models/train.sh en|de|de-news[-accurate]" >&2
    exit 2 ;;
esac
