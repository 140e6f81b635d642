// A square photo book: a cover, then a page for each scene. Words arrive as JSON strings, so none is read as markup.
#let book = json(bytes(sys.inputs.book))
#let (paper, ink, soft) = (rgb("#faf6ef"), rgb("#2b2621"), rgb("#74695c"))
#let label(words) = text(size: 10pt, fill: soft, tracking: 0.16em, upper(words))
#let photo(index, ..options) = image(str(index) + ".jpg", alt: book.pages.at(index).alt, ..options)
// In lines of like length, so that no word is left alone on the last.
#let balanced(words, ..options) = context {
  let length = measure(words).width
  let lines = calc.max(1, calc.ceil(length / 150mm))
  block(width: calc.min(length / lines + 16mm, 166mm), ..options, words)
}

#set document(title: book.title, date: none)
#set text(font: "Libertinus Serif", fill: ink, size: 16pt, lang: "en")
#set align(center)
#set page(width: 210mm, height: 210mm)
#show heading: it => label(text(weight: "regular", it.body))

#page(margin: 0pt, fill: paper, grid(
  rows: (1fr, auto),
  photo(book.cover, width: 100%, height: 100%, fit: "cover"),
  pad(x: 20mm, top: 20mm, bottom: 21mm, {
    set par(leading: 0.45em)
    let size = if book.title.len() > 90 { 16pt } else if book.title.len() > 30 { 26pt } else { 34pt }
    balanced(text(size: size, book.title), below: 8mm)
    if book.dateline != "" { par(label(book.dateline)) }
  }),
))

#set page(margin: (x: 16mm, top: 18mm, bottom: 20mm), footer: context text(size: 9pt, fill: soft, str(here().page() - 1)))
#for (index, scene) in book.pages.enumerate() {
  let words = block(above: 9mm, {
    line(length: 9mm, stroke: 1.1pt + rgb(scene.colour))
    balanced(text(size: if scene.sentence.len() > 200 { 12pt } else { 16pt }, scene.sentence), above: 6mm)
  })
  let opening = if scene.heading != "" { block(below: 8mm, heading(scene.heading)) }
  page(layout(area => {
    let room = area.height - 18mm - measure(width: area.width, words).height - measure(width: area.width, opening).height
    let scale = calc.min(area.width / scene.picture.width, room / scene.picture.height)
    block(height: 100%, align(horizon, {
      opening
      block(below: 0mm, photo(index, width: scale * scene.picture.width))
      words
    }))
  }))
}
