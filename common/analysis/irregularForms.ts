// Each entry is a base form, then its irregular forms. Forms that are words in their own right (left, saw, data) are not here.
const ENTRIES = `
  arise arose arisen, awake awoke awoken, become became, begin began begun, bend bent, bite bitten, bleed bled,
  blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
  choose chose chosen, come came, creep crept, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
  fly flew flown flies, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
  freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lay laid, learn learnt, lend lent, lose lost, make made,
  mean meant, meet met, override overrode overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt,
  rewrite rewrote rewritten, ride rode ridden, ring rang, rise risen, run ran, say said, see seen, seek sought,
  sell sold, send sent, shake shook shaken, shine shone, show shown, shrink shrank shrunk, sing sang sung,
  sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, spend spent, spin spun, stand stood,
  steal stole stolen, stick stuck, sting stung, strike struck, swear swore sworn, sweep swept, swim swam swum,
  swing swung, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
  understand understood, wake woke woken, wear wore worn, weave wove woven, win won, withdraw withdrew withdrawn,
  write wrote written,
  alumnus alumni, analysis analyses, appendix appendices, bacterium bacteria, cactus cacti, calf calves,
  child children, corpus corpora, crisis crises, criterion criteria, diagnosis diagnoses, elf elves, foot feet,
  formula formulae, fungus fungi, goose geese, half halves, hypothesis hypotheses, index indices, knife knives,
  larva larvae, loaf loaves, locus loci, louse lice, man men, matrix matrices, mouse mice,
  nucleus nuclei, ox oxen, parenthesis parentheses, person people, phenomenon phenomena, radius radii,
  schema schemata, shelf shelves, spectrum spectra, stimulus stimuli, thesis theses, thief thieves, tooth teeth,
  vertex vertices, vortex vortices, wife wives, wolf wolves, woman women`;

/** From an irregular English form to its base. */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  ENTRIES.split(',').flatMap((entry) => {
    const [base, ...forms] = entry.trim().split(' ');
    return forms.map((form) => [form, base] as const);
  }),
);
