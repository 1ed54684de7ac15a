// What sets two entities, or two groups of them, apart.

/** A smaller difference between two shares is not listed. */
const LEAST_DIFFERENCE = 0.1;
/** What is left of a difference for each rank that its fact lies below the plainest. */
const PLAINNESS = 0.7;

/** For each of two entities, a section of the facts that the other lacks. */
function entityContrast(model, lists, entities) {
  const own = entities.map((entity) => model.shared(setOf([entity], model.words)));
  return model.namesOf(entities).map((name, side) => {
    const others = new Set(own[1 - side]);
    const only = own[side].filter((fact) => !others.has(fact));
    return section(["Only ", isolated(name)], only.length, lists.facts(only));
  });
}

/** For each of two groups, a section of the facts that are more common in it. */
function groupContrast(model, lists, groups) {
  const shares = groups.map(({ set }) => {
    const size = Math.max(1, sizeOf(set));
    return model.counts(set).map((count) => count / size);
  });
  const amounts = (fact) => shares.map((own) => amount(percent(own[fact]), own[fact]));
  const sections = groups.map((group, side) => {
    const lead = (fact) => shares[side][fact] - shares[1 - side][fact];
    const found = model.facts.filter((fact) => lead(fact) >= LEAST_DIFFERENCE);
    const merit = (fact) => lead(fact) * PLAINNESS ** (model.attributes.ranks[fact] ?? 0);
    found.sort((one, other) => merit(other) - merit(one));
    const pick = (fact) => [...new Set([...group.facts, fact])];
    const content = lists.facts(found, { amount: amounts, pick });
    const heads = element("span.heads", {}, element("b", {}, "A"), element("b", {}, "B"));
    return section(`More common in ${"AB"[side]}`, found.length, content, found.length && heads);
  });
  const sides = groups.map((group, side) => {
    const name = element("span.text", {}, sentence(nameOf(model, group)));
    return element("li.row", {}, element("b", {}, "AB"[side]), name, lists.amount(group.size));
  });
  const both = sizeOf(intersection(groups[0].set, [groups[1].set]));
  return element(
    "div.contrast",
    {},
    element("h2", {}, "Contrast"),
    element("ul.rows", {}, sides),
    note(`In both: ${model.counted(both, "entity")}.`),
    sections,
  );
}

const nameOf = (model, { cluster, facts }) =>
  model.entries.get(cluster)?.name ?? model.joined(facts);
