// Pairing and my devices, in Simplified Chinese.

/** @type {Record<DevicesWord, Phrase>} */
export const strings = {
  fetchCoach: "下载教练，供离线使用（{0} MB）",
  fetchingCoach: "正在下载教练…",
  coachKept: "教练已在这台设备上：提示、练习和分析都可以离线使用。",
  coachNotKept: "这个浏览器不会保留教练。关闭本页之前，仍可离线使用。",

  myDevices: "我的设备",
  thisDevice: "本设备",
  localDevice: "Tilefold 应用",
  unnamedDevice: "另一台设备",
  browserOn: "{1} 上的 {0}",
  lastSeen: "上次使用：{0}",
  removeDevice: "移除",
  removeDeviceAbout: "{0} 将无法再打开你的棋谱库。在它上面玩过的对局仍归你所有。",
  lanForPhone: "让手机能连接到这台电脑。",
  pairShareFirst: "请先开启局域网分享，手机才能连接到这台电脑。",
  pairOnlyHere: "只有这台电脑上的浏览器能打开此链接。要让手机使用，服务器须监听网络。",
  pairScan: "用手机相机扫描二维码，然后在手机上确认。",
  pairWarning: "使用此链接的人将获得你的整个棋谱库，请勿外传。链接十分钟内有效，只能使用一次。",
  codeExpired: "二维码已过期。",
  codeUsed: "二维码已被使用。",
  newCode: "生成新的二维码",
  paired: "{0} 已成为你的设备，可以在那边继续了。",
  joinTitle: "在这台设备上继续吗？",
  joinWhose: "这将加入“{1}”的棋谱库，其中有 {0} 局。",
  joinBrings: "本设备上的 {0} 局也将并入该棋谱库。",
  joinWarning: "请仅在链接由你本人生成时加入：该棋谱库的所有设备都能查看和删除你的对局。",
  joinLibrary: "加入此棋谱库",
  joinedAlready: "此设备已加入你的棋谱库。",
  continueHere: "继续",
};
