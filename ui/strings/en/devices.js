// Pairing and my devices, in English.

export const strings = {
  fetchCoach: "Download the coach for offline use ({0} MB)",
  fetchingCoach: "Downloading the coach…",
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
    "Whoever uses this link gets your whole library, so keep it to yourself. It works once, for ten minutes, and while this is open.",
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
  stayReachable: "Stay reachable after a restart",
  stayReachableAbout:
    "Shares each time that Tilefold starts, so that your phone can send its games home.",
  pairUnnamed:
    "This computer has no name on the network, so give it a fixed address in your router's settings.",
  pairByNumber: "My phone cannot open it",

  recoveryKey: "Recovery key",
  newRecovery: "Save a recovery key",
  useRecovery: "Use a recovery key",
  recoveryAbout:
    "If you lose your devices, this key brings your library to a new one. Keep it somewhere other than this device.",
  recoveryWarning:
    "It is shown only now. Whoever has it can open your library, until you remove it under My devices.",
  txt: "Text (.txt)",
  saveAsFile: "Save as a file",
  recoveryFile:
    "Tilefold recovery key\n\n{0}\n\nOpen {1} and choose Settings, Use a recovery key.\nWhoever has this key can open your library.\n",
  notARecoveryKey: "A recovery key is eight groups of four letters and digits.",
  unknownRecoveryKey:
    "That key opens no library here. It is mistyped, was removed, or is for another server.",
  recoverWhose: {
    one: "That key opens a library of {0} game. This device and its games will join it.",
    other: "That key opens a library of {0} games. This device and its games will join it.",
  },
  recovered: "Your library is back. Settings can remove a device that you have lost.",

  offlineReady: "Tilefold opens on this device without a connection.",
  offlineSoon: "Tilefold is not yet ready to open without a connection.",
  offlineNotOnHttp:
    "This address is plain HTTP, so Tilefold cannot be installed, and may not open without a connection. A game that is open goes on, and is saved on this device.",
  offlineNotHere:
    "This browser does not let Tilefold open without a connection. A game that is open goes on.",
  install: "Install Tilefold",
  installByHand:
    "To install it, choose Add to Home Screen in the browser's Share menu. There it counts as another device.",
  onlyCopyAbout:
    "Your games are only in this browser, and go if its data is cleared. Safari clears it after a week away, unless Tilefold is on the home screen.",
  nothingToSave: "You have no games yet.",
  allGamesSaved: {
    one: "Saved {0} game. Import the file here or in the Tilefold app.",
    other: "Saved {0} games. Import the file here or in the Tilefold app.",
  },
};
