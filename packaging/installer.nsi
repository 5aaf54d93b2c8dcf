; Installs for the current user, so it needs no administrator. windows.py supplies the values.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
; Larger than the program, so that its second copy takes no room.
SetCompressorDictSize 96

Name "Pluck ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Pluck"

!include MUI2.nsh
!include "${ENDINGS}"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\pluck.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Pluck"

!macro REGISTER CLASS NAME
  WriteRegStr HKCU "${CLASSES}\${CLASS}" "" "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${CLASS}\DefaultIcon" "" "$INSTDIR\pluck.exe,0"
  WriteRegStr HKCU "${CLASSES}\${CLASS}\shell\open\command" "" '"$INSTDIR\pluck.exe" "%1"'
!macroend

!macro OFFER ENDING
  WriteRegStr HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "Pluck.Scene" ""
!macroend

!macro WITHDRAW ENDING
  DeleteRegValue HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "Pluck.Scene"
!macroend

!macro TELL_EXPLORER
  ; SHCNE_ASSOCCHANGED
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  SetOutPath "$INSTDIR"
  File /r "${FILES}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Pluck.lnk" "$INSTDIR\pluck.exe"

  !insertmacro REGISTER Pluck.Project "Pluck project"
  !insertmacro REGISTER Pluck.Scene "3D scene"
  WriteRegStr HKCU "${CLASSES}\.pluck" "" "Pluck.Project"
  !insertmacro FOR_EACH_ENDING OFFER
  !insertmacro TELL_EXPLORER

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "Pluck"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\pluck.exe"
  WriteRegStr HKCU "${UNINSTALL}" Publisher "The Pluck developers"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro FOR_EACH_ENDING WITHDRAW
  DeleteRegKey HKCU "${CLASSES}\.pluck"
  DeleteRegKey HKCU "${CLASSES}\Pluck.Project"
  DeleteRegKey HKCU "${CLASSES}\Pluck.Scene"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TELL_EXPLORER

  ; By name, since the user may have saved work here.
  Delete "$SMPROGRAMS\Pluck.lnk"
  Delete "$INSTDIR\pluck.exe"
  Delete "$INSTDIR\pluck.com"
  Delete "$INSTDIR\uninstall.exe"
  Delete "$INSTDIR\README.md"
  Delete "$INSTDIR\LICENSE-*"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\assets\courtyard.obj"
  Delete "$INSTDIR\assets\courtyard.mtl"
  RMDir "$INSTDIR\assets"
  RMDir /r "$INSTDIR\docs"
  RMDir "$INSTDIR"
SectionEnd
