// What the descriptions of forms are made of.

/** Goes to a page, and presses the button of that name, in that card if one is given. */
export const opening = (pathOf, nameOf, card) => async (user, made) => {
  await user.visit(pathOf(made));
  const name = typeof nameOf === "function" ? nameOf(made) : nameOf;
  await (card ? user.card(card) : user.page).getByRole("button", { name, exact: true }).first().click();
  await user.settled();
};

/** Fills fields by their labels. Of several with one label, it takes the last. */
export const typing = (values) => async (user) => {
  for (const [label, value] of Object.entries(values)) {
    const control = user.dialog
      .getByLabel(label, { exact: true })
      .and(user.dialog.locator("input, select, textarea"))
      .last();
    if (!(await control.isVisible())) await user.dialog.getByText("More", { exact: true }).last().click();
    if (await control.evaluate(({ tagName }) => tagName === "SELECT")) await control.selectOption({ label: value });
    else if (value === true) await control.check();
    else await control.fill(value);
  }
};

export const picking = (label, text) => (user) => user.pick(user.dialog, label, text);

export const pressing = (name, group) => (user) =>
  user.click(name, group ? user.dialog.getByRole("group", { name: group }) : user.dialog);

export const inTurn =
  (...steps) =>
  async (user, made) => {
    for (const step of steps) await step(user, made);
  };

export const nothing = async () => {};

let serial = 0;

/** Each test makes its own records, so no two have one name. */
export const unique = (name) => `${name} ${++serial}`;
