// Pairing and my devices, in English.

export const strings = {
  fetchCoach: "Fetch the coach for offline use ({0} MB)",
  fetchingCoach: "Fetching the coach…",
  coachKept: "The coach is on this device: hints, drills and analysis work offline.",
  coachNotKept: "This browser does not keep the coach. It works offline until this page is closed.",

  myDevices: "My devices",
  thisDevice: "This device",
  localDevice: "The Tilefold app",
  unnamedDevice: "Another device",
  browserOn: "{0} on {1}",
  lastSeen: "Last used {0}",
  removeDevice: "Remove",
  removeDeviceAbout:
    "{0} will no longer open your library. The games that were played on it stay with you.",
  lanForPhone: "Lets your phone reach this computer.",
  pairShareFirst: "First share on this network, so that your phone can reach this computer.",
  pairOnlyHere:
    "Only a browser on this computer can open this link. For a phone, the server must listen on the network.",
  pairScan: "Scan the code with your phone's camera, and confirm there.",
  pairWarning:
    "Whoever uses this link gets your whole library, so keep it to yourself. It works once, for ten minutes.",
  codeExpired: "The code has expired.",
  codeUsed: "The code has been used.",
  newCode: "Make a new code",
  paired: "{0} is now one of your devices. Play on there.",
  joinTitle: "Continue on this device?",
  joinWhose: {
    one: "This joins the library of “{1}”, which has {0} game.",
    other: "This joins the library of “{1}”, which has {0} games.",
  },
  joinBrings: {
    one: "The {0} game on this device goes into that library.",
    other: "The {0} games on this device go into that library.",
  },
  joinWarning:
    "Join only if you made this link yourself: all its devices can read and delete your games.",
  joinLibrary: "Join this library",
  joinedAlready: "This device has your library already.",
  continueHere: "Continue",
};
