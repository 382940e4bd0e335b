// Typesets the tree that pdf.py makes of a hand-out's HTML page.
#let input = json(bytes(sys.inputs.document))
#let exam = input.parts.first().body.class == "exam"
#let (blue, grey, pale, red) = (rgb("#1d4e89"), rgb("#7b8794"), rgb("#f3f5f7"), rgb("#a12a21"))
#let dotted = (paint: grey, thickness: .6pt, dash: "dotted")

#set document(title: input.title, keywords: input.signature, date: none)
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10.5pt, lang: "fr")
#set par(spacing: .9em, leading: .55em)
#set page(paper: "a4", margin: (x: if exam { 11mm } else { 16mm }, top: if exam { 11mm } else { 14mm }, bottom: if exam { 15mm } else { 18mm }), footer: context {
  // Each part has its own title and page numbers. The blank back of its last leaf has neither.
  let now = here().page()
  let ends = query(<end>).map(end => end.location().page())
  let rank = ends.position(end => end >= now)
  let first = query(<start>).at(rank).location().page()
  set text(9pt, luma(80))
  if now >= first [#input.parts.at(rank).title #h(1fr) #(now - first + 1) / #(ends.at(rank) - first + 1)]
})
#show heading: set text(blue)
#show heading: set block(above: 1.3em, below: .7em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(14.5pt)
#show heading.where(level: 3): set text(12pt)
#show raw.where(block: true): set text(8pt)
#show link: underline

#let tags(nodes) = nodes.filter(node => type(node) == dictionary)

// A short block is never cut by the end of a page; a long one has to be.
#let whole(body, up-to: 70mm, ..style) = layout(page => block(
  width: 100%,
  breakable: measure(block(width: page.width, ..style, body)).height > up-to,
  ..style,
  body,
))

#let cell-align(cell) = {
  let style = cell.at("style", default: "")
  if "right" in style { right } else if "center" in style { center } else { left }
}

#let render(node, framed: false, sticky: false) = {
  if type(node) == str { return node }
  let (tag, class) = (node.tag, node.class.split(" "))
  let inside(node, framed: framed) = {
    let children = node.at("children", default: ())
    for (rank, child) in children.enumerate() {
      // What asks for an answer, or introduces code, stays on the same page as it.
      let next = children.at(rank + 1, default: none)
      let leads = type(next) == dictionary and (
        next.tag == "pre" or next.class in ("code", "output", "answer", "answer blank", "prediction blank")
      )
      render(child, framed: framed, sticky: leads)
    }
  }
  let held(body) = block(width: 100%, sticky: sticky, body)

  let style = node.at("style", default: "")
  let columns = style.match(regex("grid-template-columns: *repeat\\((\\d+)"))

  if columns != none {
    let cells = tags(node.children).map(render)
    whole(grid(columns: int(columns.captures.first()), gutter: .6em, ..cells), up-to: 100mm)
  } else if tag == "span" and "monospace" in style {
    text(8.5pt, font: "DejaVu Sans Mono", tracking: .15em, inside(node))
  } else if "name" in class {
    let field(label, width) = [#label #box(width: width, stroke: (bottom: dotted))]
    let (name, group) = node.children.map(inside)
    block(inset: (top: 3mm))[#field(name, 3fr) #h(1em) #field(group, 1fr)]
  } else if "reserved" in class {
    block(width: 100%, stroke: red, inset: 5pt, align(center, text(red, strong(inside(node)))))
  } else if "rule" in class {
    block(width: 100%, height: if exam { 6mm } else { 7mm }, spacing: 0pt, stroke: (bottom: dotted))
  } else if "label" in class {
    block(sticky: true, below: .7em, text(9pt, blue, strong(inside(node))))
  } else if "computer" in class {
    held(text(luma(70), emph(inside(node))))
  } else if "prediction" in class {
    let (label, ..rules) = node.children
    block(breakable: false, above: 0pt, below: 1.2em, grid(
      columns: (auto, 1fr),
      gutter: 6pt,
      pad(top: 4.8mm, render(label)), rules.map(render).join(),
    ))
  } else if "answer" in class {
    // Starting code is often made of comments, whose grey would not survive a photocopier.
    set raw(theme: none) if "blank" in class
    whole(inside(node, framed: true), up-to: 150mm, stroke: .6pt + blue, radius: 3pt, inset: 7pt)
  } else if "teacher" in class {
    let stroke = (left: 2pt + rgb("#c96a00"))
    whole(inside(node), up-to: 30mm, stroke: stroke, fill: rgb("#fdf6ec"), inset: 7pt)
  } else if "output" in class or tag == "blockquote" {
    whole(inside(node, framed: true), stroke: (left: 1.5pt + grey), inset: (left: 7pt, y: 2pt))
  } else if tag == "pre" {
    let code = raw(node.text, block: true, lang: if node.python { "python" })
    held(if framed { code } else { whole(code, fill: pale, inset: 6pt) })
  } else if tag == "code" {
    text(style: "normal", raw(node.text))
  } else if tag == "img" {
    layout(page => {
      let picture = image.with(bytes(node.data), alt: node.at("alt", default: none))
      picture(width: calc.min(page.width, measure(picture()).width * .85))
    })
  } else if tag == "table" and node.rows.flatten() != () {
    let count = calc.max(..node.rows.map(array.len))
    let cells(row) = row.map(cell => table.cell(align: cell-align(cell), inside(cell))) + ([],) * (count - row.len())
    set text(10pt)
    whole(table(
      columns: count,
      stroke: .4pt + grey,
      inset: (x: 5pt, y: 4pt),
      fill: (_, y) => if y == 0 { pale },
      table.header(..cells(node.rows.first()).map(strong)),
      ..node.rows.slice(1).map(cells).flatten(),
    ), up-to: 85mm)
  } else if tag in ("ul", "ol") {
    let items = tags(node.children).map(inside)
    let start = int(node.at("start", default: 1))
    held(if tag == "ul" { list(..items) } else { enum(start: start, ..items) })
  } else if tag.match(regex("^h[1-6]$")) != none {
    heading(level: int(tag.last()), inside(node))
  } else if tag == "a" and node.at("href", default: "").starts-with("http") {
    link(node.href, inside(node))
  } else if tag in ("p", "div", "details", "summary") {
    held(inside(node))
  } else if tag in ("br", "hr") {
    if tag == "br" { linebreak() } else { line(length: 100%, stroke: grey) }
  } else {
    let styles = (strong: strong, b: strong, em: emph, i: emph, s: strike, sub: sub, sup: super)
    styles.at(tag, default: body => body)(inside(node))
  }
}

// In a test, each answer stands beside its statement: nobody turns the page between them.
#let by-exercise(body) = {
  let groups = ((),)
  for child in body.children {
    if type(child) == dictionary and child.tag == "h3" { groups.push(()) }
    groups.last().push(child)
  }
  let part(children) = render(body + (children: children))
  let is-answer(child) = type(child) == dictionary and child.class == "answer blank"
  let exercise(group, scale) = {
    set text(9.5pt * scale)
    show raw.where(block: true): set text(7.3pt * scale)
    let (answers, rest) = (group.filter(is-answer), group.filter(child => not is-answer(child)))
    if answers == () { part(rest) } else { grid(columns: (8fr, 7fr), gutter: 4mm, part(rest), part(answers)) }
  }
  // A little smaller, if that makes it fit on two leaves.
  let (width, height, gap) = (188mm, 270mm, 4mm)
  let pages(scale) = groups.fold((1, -gap), ((count, used), group) => {
    let tall = measure(block(width: width, exercise(group, scale))).height
    if used + gap + tall > height { (count + 1, tall) } else { (count, used + gap + tall) }
  }).first()
  context {
    let scale = (1, .95, .9, .85).find(scale => pages(scale) <= 4)
    for group in groups {
      whole(exercise(group, if scale == none { 1 } else { scale }), up-to: height, spacing: gap)
    }
  }
}

#if input.parts.first().body.class == "leaf" {
  set page(columns: 2, margin: 11mm, footer: none)
  set text(10.3pt)
  set par(spacing: .65em, leading: .45em)
  show heading: set block(above: .9em, below: .5em)
  show heading.where(level: 2): set text(12pt)
  show heading.where(level: 1): title => place(top, scope: "parent", float: true, clearance: 5mm, title)
  show raw.where(block: true): set text(7.8pt)
  render(input.parts.first().body)
} else {
  for (rank, part) in input.parts.enumerate() {
    if rank > 0 { pagebreak(to: "odd") }
    let typeset = if exam { by-exercise } else { render }
    [#metadata(none)<start>#typeset(part.body)#metadata(none)<end>]
  }
}
