type Rgb = number[];

/** The backgrounds of palette.css that are hardest to read on. */
const LIGHT_SURFACE: Rgb = [0xf3, 0xf4, 0xf3];
const DARK_SURFACE: Rgb = [0x22, 0x27, 0x28];
/** WCAG asks for 4.5. Links are most of the page, and light on dark reads worse than its ratio says. */
const LIGHT_CONTRAST = 5.5;
const DARK_CONTRAST = 7;

/** The owner's colour, darkened or lightened just enough to be read as text in each scheme. */
export function legibleAccents(accent: string): { light: string; dark: string } {
  const rgb = [1, 3, 5].map((at) => parseInt(accent.slice(at, at + 2), 16));
  return { light: shift(rgb, 0, LIGHT_SURFACE, LIGHT_CONTRAST), dark: shift(rgb, 255, DARK_SURFACE, DARK_CONTRAST) };
}

function shift(rgb: Rgb, towards: 0 | 255, surface: Rgb, wanted: number): string {
  let shifted = rgb;
  for (let step = 1; step <= 100 && contrast(shifted, surface) < wanted; step++) {
    // Scaling keeps the hue vivid; white is mixed in only for what scaling cannot reach.
    const scale = towards === 0 ? 1 : Math.min(1 + step / 12, 215 / Math.max(...rgb, 1));
    const scaled = rgb.map((channel) => channel * Math.max(scale, 1));
    shifted = scaled.map((channel) => Math.round(channel + ((towards - channel) * step) / 100));
  }
  return `#${shifted.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

function contrast(one: Rgb, other: Rgb): number {
  const [darker, lighter] = [luminance(one), luminance(other)].sort((a, b) => a - b);
  return (lighter + 0.05) / (darker + 0.05);
}

function luminance(rgb: Rgb): number {
  const [red, green, blue] = rgb
    .map((channel) => channel / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
