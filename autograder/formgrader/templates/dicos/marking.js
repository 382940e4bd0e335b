// Binds nbgrader's views to the fields, and never leaves the page on an unsaved mark.
const status = $("#status");
let failed = false;

function bind(collection, View, suffix) {
  return collection.fetch({ data: { submission_id } }).then(() =>
    collection.each((model) => {
      const field = document.getElementById(model.get("name") + suffix);
      new View({ model, el: $(field).parents(".nbgrader_cell") });
      model.on("sync", () => failed || status.text("Enregistré"));
    })
  );
}

function leave(address) {
  document.activeElement.blur();
  if ($.active) $(document).one("ajaxStop", () => leave(address));
  else if (!failed) location.assign(address);
}

$(document).on("ajaxError", () => {
  failed = true;
  status.addClass("failed").text("Non enregistré : rouvrez Formgrader, puis saisissez de nouveau.");
});
$(document).on("ajaxSend", () => failed || status.text(""));
$(".bar a").on("click", (event) => {
  if (failed) return;
  event.preventDefault();
  leave(event.currentTarget.href);
});
$(document).on("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    document.activeElement.blur();
    $("#next").trigger("click");
  }
});
// A browser set to English drops the comma, and 0,5 would become 5.
$(".marking input").on("keydown", (event) => {
  if (event.key !== ",") return;
  event.preventDefault();
  document.execCommand("insertText", false, ".");
});
$(".half-credit").on("click", (event) => {
  const score = $(event.currentTarget).parents(".marking").find(".score");
  score.val(score.attr("max") / 2).trigger("change");
});

// Fields start disabled: what was entered before the marks arrive would be lost.
$.when(bind(new Grades(), GradeUI, ""), bind(new Comments(), CommentUI, "-comment")).then(() => {
  $("fieldset").prop("disabled", false);
  // nbgrader's hint promises Markdown, whereas feedback shows a comment as it was typed.
  $(".comment").removeAttr("placeholder");
  $(".question .needs_manual_grade")[0]?.focus({ preventScroll: true });
});
