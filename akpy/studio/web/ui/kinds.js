// One icon and colour for each kind of thing in a project, by its word in the language.

import { icon } from "./dom.js";

const LOOKS = {
  blue: { sound: "graphic_eq", tone: "waves", external: "input", silence: "space_bar" },
  teal: { random: "shuffle", sequence: "format_list_numbered", switch: "alt_route", blend: "layers" },
  violet: { segment: "music_note", playlist: "queue_music", music_switch: "alt_route", track: "view_stream" },
  yellow: { event: "bolt", bank: "inventory_2" },
  green: { bus: "tune", aux_bus: "call_split", effect: "auto_fix_high" },
  orange: {
    parameter: "speed",
    switch_group: "toggle_on",
    state_group: "flag",
    trigger: "ads_click",
    lfo: "waves",
    envelope: "show_chart",
    timer: "timer",
  },
  pink: { attenuation: "wifi_tethering", obstruction: "fence", occlusion: "sensor_door", graph: "schema" },
  "text-muted": { group: "folder", file: "description", languages: "translate" },
};

const looks = new Map(
  Object.entries(LOOKS).flatMap(([colour, icons]) =>
    Object.entries(icons).map(([kind, name]) => [kind, [name, colour]]),
  ),
);

export const kindIcon = (kind) => icon(...(looks.get(kind) ?? ["extension", "text-muted"]));
