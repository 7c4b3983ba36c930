// Who is deciding. Nothing is decided without a name.
"use strict";

const curator = {
  name: memory.get("curator")?.trim() ?? "",
  onchange: () => {},

  owns(act) {
    return Boolean(this.name) && personOf(act.identified_by) === personOf(this.name);
  },

  // Do something that needs the name, once it is known.
  named(action) {
    if (this.name) action();
    else this.ask(action);
  },

  ask(then = () => {}) {
    $("curator").value = this.name;
    $("curator-form").onsubmit = () => {
      this.name = $("curator").value.trim().replace(/\s+/g, " ");
      memory.set("curator", this.name);
      $("curator-dialog").close();
      this.onchange();
      then();
    };
    $("curator-dialog").showModal();
  },
};
